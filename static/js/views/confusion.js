// The confusion matrix, and the table of figures for each class.

/** @import { Evaluation } from "../lib/types.js" */
import { peak } from "../lib/arrays.js";
import { areWords, count, share } from "../lib/format.js";
import { button, find, make } from "./dom.js";

/**
 * Starts with the commonest mistake chosen.
 * @param {string[]} labels @param {number[][]} confusion
 * @param {(truth: number, answer: number, isTap: boolean) => void} onChoose
 */
export function showConfusion(labels, confusion, onChoose) {
  const table = find("#confusion");
  const mistakes = confusion.flatMap((row, truth) =>
    row.map((n, answer) => (truth === answer ? 0 : n)),
  );
  const most = peak(mistakes);
  const commonest = Math.max(0, mistakes.indexOf(most));

  /** @param {number} n @param {number} truth @param {number} answer */
  function cell(n, truth, answer) {
    if (!n) return make("td");
    const attributes = {
      class: truth === answer ? "right" : "",
      "aria-label": `${n} of ${labels[truth]} read as ${labels[answer]}`,
      "aria-pressed": `${truth * labels.length + answer === commonest}`,
    };
    const choose = () => {
      table.querySelector("[aria-pressed=true]")?.setAttribute("aria-pressed", "false");
      element.setAttribute("aria-pressed", "true");
      onChoose(truth, answer, true);
    };
    const element = button(attributes, choose, `${n}`);
    element.style.setProperty("--heat", `${Math.min(1, n / most)}`);
    return make("td", {}, element);
  }

  const head = labels.map((label) => make("th", { scope: "col" }, make("span", {}, label)));
  const rows = confusion.map((row, truth) =>
    make(
      "tr",
      {},
      make("th", { scope: "row" }, labels[truth]),
      ...row.map((n, answer) => cell(n, truth, answer)),
    ),
  );
  table.classList.toggle("words", areWords(labels));
  table.style.setProperty("--classes", `${labels.length}`);
  table.replaceChildren(
    make("thead", {}, make("tr", {}, make("td"), ...head)),
    make("tbody", {}, ...rows),
  );
  onChoose(Math.floor(commonest / labels.length), commonest % labels.length, false);
}

/** @param {Evaluation["classes"]} classes */
export function showClasses(classes) {
  const rows = classes.map((each) => {
    const shares = [each.accuracy, each.mean_confidence].map((v) => (v === null ? "–" : share(v)));
    const cells = [count(each.count), ...shares].map((text) => make("td", {}, text));
    return make("tr", {}, make("th", { scope: "row" }, each.label), ...cells);
  });
  find("#classes").replaceChildren(...rows);
}
