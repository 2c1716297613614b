// The answer, how sure it is, and the truth where that is known.

/** @import { Model, Reading } from "../lib/types.js" */
import { ranking } from "../lib/arrays.js";
import { percent } from "../lib/format.js";
import { find, setText } from "./dom.js";

/**
 * @param {Model} model @param {Reading | null} reading
 * @param {{ truth?: string, number?: string }} known The true label; or the whole of a longer number.
 * @returns {string} The same as a sentence, for a screen reader.
 */
export function showAnswer(model, reading, { truth, number }) {
  const label = reading?.label ?? null;
  const answer = label === null ? "" : (number ?? label);
  const likeliest = reading && label !== null ? ranking(reading.probabilities).slice(0, 3) : [];
  const chance = (/** @type {number} */ index) => percent(reading?.probabilities[index] ?? 0);
  const sure = label === null ? "" : `${chance(likeliest[0])} sure${number ? ` of ${label}` : ""}`;
  const verdict =
    label === null || truth === undefined
      ? ""
      : truth === label
        ? `✓ True label: ${truth}`
        : `✗ True label: ${truth}`;
  const others = model.reads_digits ? [] : likeliest.slice(1);

  setText("#answer", answer);
  setText("#sure", sure);
  setText("#truth", verdict);
  setText(
    "#runners-up",
    others.map((index) => `${model.labels[index]} ${chance(index)}`).join("\n"),
  );
  find("#answer").classList.toggle("word", answer.length > 2 || !model.reads_digits);
  find("#answer").classList.toggle("long", answer.length > 8);
  find("#truth").classList.toggle("wrong", truth !== label);
  return label === null ? "No answer." : `${answer}, ${sure}. ${verdict.slice(2)}`.trim();
}
