// Numbers and names as people read them.

/** @import { Model, Neuron } from "./types.js" */

/**
 * Rounded, but never up to a challenge's threshold or to certainty. app/percent.py does the same.
 * @param {number} probability
 */
export function percent(probability) {
  const rounded = Math.round(100 * probability);
  const flatters = rounded === 100 || ([80, 90].includes(rounded) && 100 * probability <= rounded);
  return `${rounded - Number(flatters)}%`;
}

/** A measured share, which is 100% only if it truly is. @param {number} value */
export function share(value, decimals = 1) {
  const ceiling = value < 1 ? 100 - 10 ** -decimals : 100;
  return `${Math.min(100 * value, ceiling).toFixed(decimals)}%`;
}

/** @param {number} value */
export function decimal(value, decimals = 2) {
  return Number(value.toFixed(decimals)).toFixed(decimals).replace("-", "−");
}

/** @param {number} value */
export function signed(value) {
  const text = decimal(value);
  return text.startsWith("−") ? text : `+${text}`;
}

/** @param {number} value */
export function count(value) {
  return value.toLocaleString("en");
}

/** @param {Model} model @param {Neuron} neuron */
export function neuronName(model, { layer, index }) {
  if (layer === model.layers.length - 1) return `Output “${model.labels[index]}”`;
  const [, rows, columns] = model.layers[layer].shape;
  if (!rows) return `Layer ${layer + 1}, neuron ${index + 1}`;
  const [map, row, column] = [
    index / (rows * columns),
    (index / columns) % rows,
    index % columns,
  ].map((place) => Math.floor(place) + 1);
  return `Layer ${layer + 1}, map ${map}, row ${row}, column ${column}`;
}

/** Words need more room than digits do. @param {string[]} labels */
export function areWords(labels) {
  return labels.some((label) => label.length > 2);
}
