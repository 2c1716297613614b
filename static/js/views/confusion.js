// The confusion matrix, and the table of figures for each class.

/** @import { ClassFigures } from "../lib/wire.js" */
import { peak } from "../lib/arrays.js";
import { areWords, count, share } from "../lib/format.js";
import { button, find, make } from "./dom.js";

/** The true class and the answer of the commonest mistake. @param {number[][]} confusion @returns {[number, number]} */
export function commonestMistake(confusion) {
  const mistakes = mistakesOf(confusion);
  const place = Math.max(0, mistakes.indexOf(peak(mistakes)));
  return [Math.floor(place / confusion.length), place % confusion.length];
}

/** @param {number[][]} confusion */
const mistakesOf = (confusion) =>
  confusion.flatMap((row, truth) => row.map((n, answer) => (truth === answer ? 0 : n)));

/** @param {number[] | null} cell */
export function markCell(cell) {
  for (const each of find("#confusion").querySelectorAll("button")) {
    each.setAttribute("aria-pressed", `${each.value === `${cell}`}`);
  }
}

/** @param {string[]} labels @param {number[][]} confusion @param {(cell: [number, number]) => void} onChoose */
export function showConfusion(labels, confusion, onChoose) {
  const table = find("#confusion");
  const most = peak(mistakesOf(confusion));

  /** @param {number} n @param {number} truth @param {number} answer */
  function cell(n, truth, answer) {
    if (!n) return make("td");
    const attributes = {
      class: truth === answer ? "right" : "",
      value: `${[truth, answer]}`,
      "aria-label": `${n} of ${labels[truth]} read as ${labels[answer]}`,
    };
    const element = button(attributes, () => onChoose([truth, answer]), `${n}`);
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
}

/** @param {ClassFigures[]} classes */
export function showClasses(classes) {
  const rows = classes.map((each) => {
    const shares = [each.accuracy, each.mean_confidence].map((v) => (v === null ? "–" : share(v)));
    const cells = [count(each.count), ...shares].map((text) => make("td", {}, text));
    return make("tr", {}, make("th", { scope: "row" }, each.label), ...cells);
  });
  find("#classes").replaceChildren(...rows);
}
