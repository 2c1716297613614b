// Small pictures, each with the network's answer under it.

/** @import { Model, Result } from "../lib/wire.js" */
import { areWords } from "../lib/format.js";
import { make } from "./dom.js";
import { picture } from "./paint.js";

/**
 * @param {HTMLElement} root @param {Model} model @param {Result[]} results
 * @param {(index: number) => string} linkTo
 * @param {(result: Result) => string} [detail] A line of small print.
 */
export function showResults(root, model, results, linkTo, detail) {
  const words = areWords(model.labels);
  const tiles = results.map((result) => {
    const { index, truth, answer, pixels } = result;
    const isRight = answer === truth;
    const attributes = {
      class: isRight ? "tile" : "tile wrong",
      href: linkTo(index),
      title: `Test picture ${index}: ${truth}, read as ${answer}`,
    };
    const lines = [make("b", {}, isRight ? answer : `✗ ${answer}`)];
    if (!isRight) lines.push(make("small", {}, `really ${truth}`));
    if (detail) lines.push(make("small", {}, detail(result)));
    return make("a", attributes, picture(pixels, model.input.shape), ...lines);
  });
  root.classList.toggle("words", words);
  root.replaceChildren(...(tiles.length ? tiles : [make("p", {}, "There are none.")]));
}
