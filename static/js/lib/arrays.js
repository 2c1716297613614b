// Small helpers for lists of numbers.

/** @param {number[]} shape */
export function size(shape) {
  return shape.reduce((product, length) => product * length, 1);
}

/** How many values each of a layer's neurons or maps has. @param {number[]} shape */
export function cellsPerUnit(shape) {
  return size(shape.slice(1));
}

/** @param {number[]} values */
export function sum(values) {
  return values.reduce((total, value) => total + value, 0);
}

/** The largest magnitude, and never zero, so that it can be divided by. @param {ArrayLike<number>} values */
export function peak(values) {
  let largest = 1e-9;
  for (let i = 0; i < values.length; i++) largest = Math.max(largest, Math.abs(values[i]));
  return largest;
}

/** Positions, from that of the largest value down. @param {number[]} values */
export function ranking(values) {
  return [...values.keys()].sort((a, b) => values[b] - values[a]);
}

/** @param {string} base64 */
export function unpack(base64) {
  return Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
}

/** @param {ArrayLike<number>} bytes */
export function pack(bytes) {
  return btoa(String.fromCharCode(...Array.from(bytes)));
}
