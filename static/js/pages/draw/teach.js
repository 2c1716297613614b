// Teach: steps of gradient descent on the learner's own picture, on a copy that only they have.

/** @import { Change } from "../../lib/types.js" */
/** @import { RateLosses } from "../../lib/wire.js" */
/** @import { Exhibit, Panel } from "./exhibit.js" */
import { learn, rates } from "../../api.js";
import { pack } from "../../lib/arrays.js";
import { decimal, figures, percent, share } from "../../lib/format.js";
import { LIMITS } from "../../lib/limits.js";
import { axisUpTo, Chart } from "../../views/chart.js";
import { chips, find, onClick, reveal, setLines, setText } from "../../views/dom.js";
import { LessonView } from "../../views/lesson.js";
import { afterTheAnswer, follow } from "../follow.js";
import { modelOf, unitOf } from "./state.js";
import { subjectOf } from "./subject.js";

const RATES = [0.0001, 0.001, 0.01, 0.1, 1];
const TRIED_RATES = RATES.flatMap((rate) => [rate, 3 * rate]).slice(0, -1);
const FOR_LARGE_INPUTS = 0.000001; // as in an imported model that takes pixels up to 255
const RATE_FROM_RANDOM = 0.1;

/** @param {Exhibit} exhibit @returns {Panel} */
export default function teachPanel(exhibit) {
  const { state, work, alterations } = exhibit;
  const nudge = () => state.value.shown?.reading?.lesson?.nudge;
  const view = new LessonView(
    (cell) => {
      // The neuron that was only the most blamed is now the chosen one, and stays so.
      const { layer = 0, index = 0 } = nudge() ?? {};
      state.set({ neuron: { layer, index }, cell });
    },
    (value) => {
      const [{ about }, now] = [state.value, nudge()];
      if (about && now?.weight) alterations.setWeight(unitOf(about, now), now.weight.input, value);
    },
  );

  /** The picture and the label to teach, once there are both. */
  function lesson() {
    const { model, changes, label, off } = state.value;
    const subject = subjectOf(state.value, work.pad.strokes);
    return subject && !subject.isBlank && label !== null && !off.length
      ? { model, changes, label, pixels: subject.pixels }
      : null;
  }

  /** @param {number} steps */
  async function takeSteps(steps) {
    const [taught, { rate }] = [lesson(), state.value];
    if (!taught) return;
    const { changes, pixels, label } = taught;
    const [last, picture] = [changes.at(-1), pack(pixels)];
    const goesOn =
      last?.type === "teach" &&
      last.picture === picture &&
      last.label === label &&
      last.rate === rate &&
      last.steps + steps <= LIMITS.stepsAtOnce;
    /** @type {Change[]} */
    const next = [
      ...changes.slice(0, goesOn ? -1 : undefined),
      { type: "teach", picture, label, rate, steps: steps + (goesOn ? last.steps : 0) },
    ];
    if (!alterations.hasRoomFor(next)) return;
    const { losses } = await learn({ ...taught, rate, steps });
    if (changes !== state.value.changes) return;
    alterations.change(next);
    state.set({ losses });
  }

  // Each tap counts, in turn, however slow the line.
  let queue = Promise.resolve();
  const stepButtons = [...find("#steps").querySelectorAll("button")];
  for (const each of stepButtons) {
    each.addEventListener("click", async () => {
      const turn = queue.then(() => takeSteps(Number(each.value)));
      queue = turn.catch(() => {});
      await turn;
    });
  }
  onClick("#untaught", () => alterations.undo());
  onClick("#from-trained", () => {
    alterations.change([]);
    state.set({ rate: RATES[1] });
  });
  onClick("#from-random", () => {
    alterations.change([{ type: "forget" }]);
    state.set({ rate: RATE_FROM_RANDOM });
  });
  onClick("#close-weight", () => state.set({ cell: null }));
  const rate = find("#rate", HTMLSelectElement);
  rate.append(...[FOR_LARGE_INPUTS, ...RATES].map((each) => new Option(`${each}`)));
  rate.addEventListener("change", () => state.set({ rate: Number(rate.value) }));
  const markBeat = chips(find("#beats"), ["1 Guess", "2 Loss", "3 Blame", "4 Nudge"], (index) =>
    state.set({ beat: index + 1 }),
  );

  /** @type {(chosen: number | null) => unknown} */
  let markLabel = () => {};
  state.watch(["about"], () => {
    markLabel = chips(find("#true-label"), state.value.about?.labels ?? [], (label) =>
      state.set({ label, losses: [] }),
    );
  });
  state.watch(["about", "label", "beat", "rate", "changes", "show"], () => {
    const { label, beat, show } = state.value;
    markLabel(label);
    markBeat(beat - 1);
    rate.value = `${state.value.rate}`;
    find("#untaught", HTMLButtonElement).disabled = !alterations.canUndo;
    find(".exhibit").dataset.beat = show === "teach" && label !== null ? `${beat}` : "";
  });
  state.watch(["label", "rate", "beat", "cell"], () => exhibit.refresh());
  showPrice(exhibit);
  followRates(exhibit, lesson);

  return {
    ask() {
      const { label, rate, cell, beat, off } = state.value;
      return label === null || off.length
        ? {}
        : { lesson: { label, rate, input: beat === 4 ? cell : null } };
    },
    takes(neuron) {
      state.set({ neuron, cell: null, beat: 4 });
      return true;
    },
    marks({ reading }) {
      const step = reading?.label == null ? null : reading.lesson;
      if (step && state.value.beat === 3) return { blame: step.blame };
      return step && state.value.beat === 4 ? { chosen: step.nudge } : {};
    },
    show({ reading, question, subject }, { model }) {
      const step = reading?.label == null ? null : reading.lesson;
      const { beat, off } = state.value;
      const waitsFor = off.length
        ? "Switch every neuron on again first, with “Restore”."
        : subject.isBlank
          ? "Draw something first, or open a test picture."
          : "Now tap what it really is. You may lie.";
      setText("#teach-prompt", step ? "" : waitsFor);
      const sure = percent(Math.max(...(reading?.probabilities ?? [0])));
      const isTaught = step && question.changes?.some(({ type }) => type === "teach");
      setText(
        "#now-says",
        isTaught ? `After teaching, it says “${reading?.label}”, ${sure} sure.` : "",
      );
      for (const number of [1, 2, 3, 4])
        reveal(`#beat-${number}`, Boolean(step) && number === beat);
      for (const each of stepButtons) each.disabled = !step;
      if (step && reading) view.show(model, reading, step, beat, question.lesson?.rate ?? 0);
    },
  };
}

/** @param {Exhibit} exhibit */
function showPrice({ state }) {
  state.watch(["losses"], () => {
    const { losses } = state.value;
    const path =
      losses.length > 4 ? [losses[0], losses[1], losses[2], null, losses.at(-1)] : losses;
    const words = path.map((each) => (each == null ? "…" : decimal(each))).join(" → ");
    setText("#losses", losses.length ? `Loss: ${words}` : "");
  });
  state.watch(["price"], () => {
    const { price, about } = state.value;
    if (!price || typeof price === "string" || !about) return setLines("#price", []);
    const change = (/** @type {(number | null)[]} */ pair) =>
      pair.map((each) => share(each ?? 0)).join(" → ");
    const falls = price.by_class.map(([before, after]) => (before ?? 0) - (after ?? 0));
    const worst = falls.indexOf(Math.max(...falls));
    const lines = [["Test pictures right", change([price.before, price.after])]];
    if (falls[worst] > 0.005)
      lines.push([`Worst hit: the “${about.labels[worst]}”s`, change(price.by_class[worst])]);
    setLines("#price", lines);
  });
}

/** The loss after one step at each rate, in which an overshoot can be seen before it is made.
 * @param {Exhibit} exhibit @param {() => { model: string, changes: Change[], label: number, pixels: number[] } | null} lesson */
function followRates({ state }, lesson) {
  const nearest = (/** @type {number} */ rate) =>
    RATES.reduce((a, b) => (Math.abs(Math.log(b / rate)) < Math.abs(Math.log(a / rate)) ? b : a));
  const chart = new Chart(find("#rate-curve", SVGSVGElement), (rate) =>
    state.set({ rate: nearest(rate) }),
  );
  /** @type {RateLosses | null} */
  let known = null;

  function draw() {
    if (!known) return;
    const { own, others } = known;
    const line = (/** @type {number[]} */ losses, /** @type {string} */ kind) => ({
      kind,
      points: losses.map((loss, i) => [TRIED_RATES[i], loss]),
    });
    chart.draw({
      x: {
        min: RATES[0],
        max: RATES[4],
        warp: Math.log,
        ticks: [0, 2, 4].map((i) => [RATES[i], figures(RATES[i])]),
      },
      y: axisUpTo(Math.max(3, 1.2 * own[0])),
      lines: [line(others ?? [], "training"), line(own, "held-out")],
      now: Math.max(RATES[0], state.value.rate),
    });
  }

  const refresh = follow({
    question() {
      const { show, beat, cell } = state.value;
      return show === "teach" && beat === 4 && cell === null && modelOf(state.value)
        ? lesson()
        : null;
    },
    ask: afterTheAnswer((question, options) => rates({ ...question, rates: TRIED_RATES }, options)),
    show(losses) {
      known = losses;
      draw();
    },
    refused: () => find("#rate-curve", SVGSVGElement).replaceChildren(),
    dims: "#rate-step",
  });
  state.watch(
    [
      "show",
      "beat",
      "cell",
      "label",
      "changes",
      "drawing",
      "turn",
      "part",
      "sample",
      "upload",
      "off",
      "about",
    ],
    refresh,
  );
  state.watch(["rate"], draw);
}
