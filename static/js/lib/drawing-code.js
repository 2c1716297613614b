// A drawing as short, URL-safe text, for share links and for what the browser stores.
// "1.<stroke>.<stroke>.<check>": the version, two characters per coordinate, and a checksum.

/** @import { Point, Stroke } from "./types.js" */
import { LIMITS } from "./limits.js";

const VERSION = "1";
const ALPHABET = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_";
const STEPS = 4000;

/** The nearest point on the pad that a code can hold. @param {Point} point @returns {Point} */
export function snap([x, y]) {
  const onGrid = (/** @type {number} */ v) =>
    Math.round(Math.min(1, Math.max(0, v)) * STEPS) / STEPS;
  return [onGrid(x), onGrid(y)];
}

/** @param {Stroke[]} strokes */
export function encode(strokes) {
  const pair = (/** @type {number} */ n) => ALPHABET[n >> 6] + ALPHABET[n & 63];
  const texts = strokes.map((stroke) =>
    stroke
      .flat()
      .map((v) => pair(Math.round(v * STEPS)))
      .join(""),
  );
  const body = [VERSION, ...texts].join(".");
  return `${body}.${checksum(body)}`;
}

/** @param {string} code @returns {Stroke[] | null} Null if the code is damaged. */
export function decode(code) {
  const cut = code.lastIndexOf(".");
  const body = code.slice(0, cut);
  if (body.length > 5 * LIMITS.points || code.slice(cut + 1) !== checksum(body)) return null;
  const [version, ...texts] = body.split(".");
  if (version !== VERSION || !texts.every((text) => /^([\w-]{4})+$/.test(text))) return null;

  const value = (/** @type {string} */ pair) =>
    (ALPHABET.indexOf(pair[0]) * 64 + ALPHABET.indexOf(pair[1])) / STEPS;
  return texts.map((text) =>
    (text.match(/.{4}/g) ?? []).map((point) => snap([value(point), value(point.slice(2))])),
  );
}

/** @param {string} text */
function checksum(text) {
  let sum = 0;
  for (const character of text) sum = (sum * 131 + character.charCodeAt(0)) % 2_147_483_647;
  return sum.toString(36);
}
