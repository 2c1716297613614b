// What the Draw page's URL says: ?model=digits&digit=42&neuron=1.7#drawing=…
// Layers and neurons count from 1 there, as they do on the page.

/** @import { Neuron } from "./types.js" */
/**
 * @typedef {object} Address
 * @property {string | null} [model]
 * @property {number | null} [digit]
 * @property {Neuron | null} [neuron]
 * @property {string | null} [show] The inspector's tab.
 * @property {string | null} [drawing]
 */

/** @param {string} url @returns {Address} Numbers that make no sense come back as NaN. */
export function readAddress(url) {
  const { searchParams: query, hash } = new URL(url);
  const whole = (/** @type {string} */ text) => (/^\d{1,9}$/.test(text) ? Number(text) : NaN);
  const [digit, neuron] = [query.get("digit"), query.get("neuron")?.split(".")];
  return {
    model: query.get("model"),
    digit: digit === null ? null : whole(digit),
    neuron: neuron ? { layer: whole(neuron[0]) - 1, index: whole(neuron[1]) - 1 } : null,
    show: query.get("show"),
    drawing: new URLSearchParams(hash.slice(1)).get("drawing"),
  };
}

/** @param {Address} address @returns {string} Relative to any of the pages. */
export function writeAddress({ model, digit, neuron, show, drawing }) {
  const fields = {
    model,
    digit,
    neuron: neuron && `${neuron.layer + 1}.${neuron.index + 1}`,
    show,
  };
  const given = Object.entries(fields).flatMap(([name, value]) =>
    value == null ? [] : [[name, `${value}`]],
  );
  return `./?${new URLSearchParams(given)}${drawing ? `#drawing=${drawing}` : ""}`;
}
