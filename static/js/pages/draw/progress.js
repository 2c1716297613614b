// The challenges: the server judges each attempt, and this browser keeps the wins.

/** @import { Stroke, Trophy } from "../../lib/types.js" */
/** @import { State } from "./state.js" */
import { judge } from "../../api.js";
import { encode } from "../../lib/drawing-code.js";
import { rasterize } from "../../lib/raster.js";
import { recall, remember } from "../../storage.js";
import { celebrate, showHints, showProgress } from "../../views/challenges.js";
import { onClick, setText } from "../../views/dom.js";
import { onThemeChange } from "../../views/paint.js";

const VERSION = 1;
const STEPS_BEFORE_HINT = 5;
const MISTAKE_HINT = "Mistakes are rare. Try “least certain first”.";

/** @returns {Record<string, Trophy>} */
const wins = () => recall("progress")?.won ?? {};

/** @param {Record<string, Trophy>} won */
function keep(won) {
  remember("progress", { version: VERSION, won });
  showProgress(won);
}

/** @param {State} state @returns {(strokes: Stroke[]) => void} To call when the pen lifts. */
export function offerChallenges(state) {
  let [steps, latest] = [0, 0];
  const counts = () => state.model.reads_digits && !state.isAltered;

  /** @param {object} attempt @param {Trophy} trophy @param {Record<string, string>} ownHints */
  async function submit(attempt, trophy, ownHints = {}) {
    if (!counts()) return;
    const [turn, subject] = [++latest, state.subject];
    const { passed, hints } = await judge({ model: state.model.name, ...attempt });
    const fresh = passed.filter((id) => !wins()[id]);
    if (fresh.length) keep({ ...wins(), ...Object.fromEntries(fresh.map((id) => [id, trophy])) });
    if (turn === latest && subject === state.subject) showHints({ ...ownHints, ...hints });
    if (fresh.length) celebrate(fresh);
  }

  const show = () => showProgress(wins());
  show();
  onThemeChange(show);
  addEventListener("storage", show); // a win in another tab
  onClick("#reset", () => keep({}));
  state.watch(["model", "off", "fitting"], () => {
    const why = state.isAltered ? "while the network is altered" : "for this model";
    setText("#paused", counts() ? "" : `Paused ${why}`);
  });
  state.watch(["subject"], () => {
    showHints({});
    const { sample } = state;
    if (!sample) return;
    submit(
      { sample: sample.index },
      { pixels: sample.pixels },
      ++steps >= STEPS_BEFORE_HINT ? { mistake: MISTAKE_HINT } : {},
    );
  });

  return (strokes) => {
    const [pixels, previous] = [strokes, strokes.slice(0, -1)].map((each) =>
      Array.from(rasterize(each)),
    );
    submit({ strokes, pixels, previous_pixels: previous }, { drawing: encode(strokes) });
  };
}
