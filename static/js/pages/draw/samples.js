// Stepping through a model's test pictures.

/** @import { Exhibit } from "./exhibit.js" */
import { sample } from "../../api.js";
import { find, onClick, setText } from "../../views/dom.js";
import { toast } from "../../views/notices.js";
import { follow, PENDING } from "../follow.js";
import { modelOf } from "./state.js";

/** @param {Exhibit} exhibit @returns {(index: number) => void} Opens one by its number. */
export function offerSamples(exhibit) {
  const { state, work } = exhibit;
  const number = find("#sample-number", HTMLInputElement);
  const leastCertain = find("#least-certain", HTMLInputElement);
  let steppedAt = -1; // the turn that the learner's own latest step began
  let last = -1; // the picture to go on from, after drawing in between

  const refresh = follow({
    question() {
      const { model, digit, rank, changes, turn } = state.value;
      if (digit === null && rank === null) return null;
      if (!modelOf(state.value)) return PENDING;
      // A rank only stands in until its picture's number is known.
      return digit === null
        ? { model, changes, turn, position: rank ?? 0, order: "least-certain" }
        : { model, changes: [], turn, position: digit, order: "by-number" };
    },
    async ask(question, options) {
      const { sample: known } = state.value;
      const isKnown =
        question.order === "by-number" &&
        known?.model === question.model &&
        known.index === question.position;
      return isKnown ? known : sample(question, question.position, question.order, options);
    },
    show(found, { model, turn }) {
      state.set({ sample: { ...found, model }, digit: found.index });
      if (turn === steppedAt) exhibit.onStep(found.index, found.pixels);
      [last, steppedAt] = [found.index, -1];
    },
    refused(error, { model }) {
      toast(error.message, "problem");
      const { sample: known } = state.value;
      state.set({ digit: known?.model === model ? known.index : null, rank: null });
    },
  });
  state.watch(["about", "model", "turn", "digit", "rank"], refresh);

  /** @param {number} position @param {boolean} byRank */
  function go(position, byRank) {
    steppedAt = state.value.turn + 1;
    work.replace(byRank ? { rank: position } : { digit: position });
  }

  /** @param {(position: number, total: number) => number} choose @param {boolean} needsTotal */
  async function step(choose, needsTotal) {
    const { model, sample: known } = state.value;
    let total = known?.model === model ? known.count : Infinity;
    if (needsTotal && total === Infinity) total = (await sample({ model }, 0, "by-number")).count;
    const { rank, digit } = state.value;
    if (model === state.value.model) go(choose(rank ?? digit ?? last, total), rank !== null);
  }

  onClick("#next", () => step((position, total) => (position + 1) % total, false));
  onClick("#previous", () =>
    step((position, total) => (position > 0 ? position : total) - 1, true),
  );
  onClick("#random", () => step((_, total) => Math.floor(Math.random() * total), true));
  leastCertain.addEventListener("change", () =>
    leastCertain.checked ? go(0, true) : go(Math.max(0, last), false),
  );
  number.addEventListener(
    "change",
    () => number.value && number.reportValidity() && go(number.valueAsNumber, false),
  );
  // On a phone these controls are folded into one button.
  onClick("#open-stepper", () =>
    document.body.classList.contains("stepping")
      ? work.undo()
      : step((position, total) => (position + 1) % total, false),
  );

  state.watch(["about"], () => {
    last = -1;
    const thing = state.value.about?.reads_digits === false ? "picture" : "digit";
    setText("#sample-kind", `Test ${thing}`);
    setText("#open-stepper", `Test ${thing}s`);
  });
  state.watch(["digit", "rank"], () => {
    const { digit, rank } = state.value;
    [number.value, leastCertain.checked] = [`${digit ?? ""}`, rank !== null];
    document.body.classList.toggle("stepping", digit !== null || rank !== null);
    find("#open-stepper").setAttribute("aria-pressed", `${digit !== null || rank !== null}`);
  });
  return (index) => go(index, false);
}
