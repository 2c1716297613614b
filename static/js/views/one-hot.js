// Labels and answers as one-hot rows, whose product counts the right answers.

/** @import { Result } from "../lib/wire.js" */
import { sum } from "../lib/arrays.js";
import { button, find, make, setText } from "./dom.js";

/** @param {string[]} labels @param {Result[]} results */
export function showOneHot(labels, results) {
  const oneHot = (/** @type {string} */ name) => labels.map((label) => Number(label === name));
  const truths = results.map(({ truth }) => oneHot(truth));
  const answers = results.map(({ answer }) => oneHot(answer));

  /** @param {string} title @param {(row: number, column: number) => HTMLElement | null} [control] */
  function table(title, control) {
    const cells = results.map((_, row) =>
      labels.map((_, column) => make("td", {}, control?.(row, column) ?? "")),
    );
    const element = make(
      "table",
      {},
      make("caption", {}, title),
      ...cells.map((row) => make("tr", {}, ...row)),
    );
    const fill = (/** @type {number[][]} */ values) => {
      for (const [i, cell] of cells.flat().entries()) {
        const value = values[Math.floor(i / labels.length)][i % labels.length];
        setText(cell.firstElementChild ?? cell, `${value}`);
        cell.classList.toggle("hot", value === 1);
      }
    };
    return { element, fill };
  }

  const tables = [
    table("True labels"),
    table("Answers", (row, column) =>
      button({ title: `Answer ${labels[column]} for picture ${row + 1}` }, () => {
        answers[row] = oneHot(labels[column]);
        update();
      }),
    ),
    table("Their product"),
  ];

  function update() {
    const products = truths.map((row, i) => row.map((value, j) => value * answers[i][j]));
    for (const [i, values] of [truths, answers, products].entries()) tables[i].fill(values);
    const total = sum(products.flat());
    setText(
      "#one-hot-total",
      `The sum of the product is ${total}, so ${total} of the ${results.length} answers are right.`,
    );
  }

  find("#one-hot").replaceChildren(
    tables[0].element,
    "×",
    tables[1].element,
    "=",
    tables[2].element,
  );
  update();
}
