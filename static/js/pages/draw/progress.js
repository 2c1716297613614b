// The challenges: the server judges each attempt, and this browser keeps the wins.

/** @import { Trophy } from "../../lib/types.js" */
/** @import { ChallengeQuestion } from "../../lib/wire.js" */
/** @import { Exhibit } from "./exhibit.js" */
import { judge } from "../../api.js";
import { encode } from "../../lib/drawing-code.js";
import { isDot } from "../../lib/number.js";
import { rasterize } from "../../lib/raster.js";
import { inBrowser, inTab } from "../../storage.js";
import { celebrate, showHints, showProgress } from "../../views/challenges.js";
import { find, onClick, setText } from "../../views/dom.js";
import { offerUndo } from "../../views/notices.js";
import { onThemeChange } from "../../views/paint.js";
import { updateLinks } from "../place.js";
import { isAltered, modelOf } from "./state.js";
import { digitsOf } from "./subject.js";

const VERSION = 1;
const STEPS_BEFORE_HINT = 5;
const MISTAKE_HINT = "Mistakes are rare. Try “least certain first”.";

/** @returns {Record<string, Trophy>} */
const wins = () => inBrowser.recall("progress")?.won ?? {};

/** @param {Record<string, Trophy>} won */
function keep(won) {
  inBrowser.remember("progress", { version: VERSION, won });
  showProgress(won);
}

/** @param {Exhibit} exhibit */
export function offerChallenges(exhibit) {
  const { state, work } = exhibit;
  let steps = 0;
  const counts = () => modelOf(state.value)?.reads_digits && !isAltered(state.value);
  const moment = () => `${state.value.turn} ${state.value.ink}`;

  /** @param {ChallengeQuestion} attempt @param {Trophy} trophy @param {Record<string, string>} ownHints */
  async function submit(attempt, trophy, ownHints = {}) {
    if (!counts()) return;
    const then = moment();
    const { passed, hints } = await judge({ model: state.value.model, ...attempt });
    const fresh = passed.filter((id) => !wins()[id]);
    if (fresh.length) keep({ ...wins(), ...Object.fromEntries(fresh.map((id) => [id, trophy])) });
    if (then === moment()) showHints({ ...ownHints, ...hints });
    if (fresh.length) celebrate(fresh);
  }

  // Only what the learner does is an attempt: a link or a reload wins nothing.
  exhibit.onStep = (sample, pixels) =>
    submit({ sample }, { pixels }, ++steps >= STEPS_BEFORE_HINT ? { mistake: MISTAKE_HINT } : {});
  work.onLift = () => {
    const { digits, specks } = digitsOf(state.value, work.pad.strokes);
    if (digits.length !== 1 || specks.includes(work.pad.strokes.at(-1) ?? [])) return showHints({});
    const [strokes] = digits;
    if (isDot(strokes)) return showHints({});
    const [pixels, previous] = [strokes, strokes.slice(0, -1)].map((each) =>
      Array.from(rasterize(each)),
    );
    submit({ strokes, pixels, previous_pixels: previous }, { drawing: encode(strokes) });
  };

  showWayBack();
  const show = () => showProgress(wins());
  show();
  onThemeChange(show);
  addEventListener("storage", show); // a win in another tab
  onClick("#reset", () => {
    const won = wins();
    keep({});
    offerUndo("The challenges start again.", () => keep({ ...wins(), ...won }));
  });
  onClick("#score-link", () => {
    state.set({ show: null, neuron: null, projector: false });
    find("#challenges").scrollIntoView({ block: "nearest" });
  });
  state.watch(["turn", "model"], () => showHints({}));
  state.watch(["about", "off", "centre", "changes", "digit", "picture"], () => {
    const why = isAltered(state.value) ? "while the network is altered" : "for this model";
    setText("#paused", counts() || !modelOf(state.value) ? "" : `Paused ${why}`);
  });
}

/** Someone who has come from a chapter sees its challenge, and how to return. */
function showWayBack() {
  const offered = inTab.recall("offered");
  if (!offered && !inBrowser.recall("course")) return;
  find("#to-course").dataset.page = offered ? `learn/${offered.chapter}` : "learn";
  setText("#to-course", offered ? `Back to chapter ${offered.chapter}` : "To the course");
  if (offered) setText("#purpose", find(`[data-challenge=${offered.id}] .task`).textContent ?? "");
  updateLinks();
}
