// Parts the strokes on the pad into digits that stand clearly side by side, and stray specks.

/** @import { Stroke } from "./types.js" */
/** @typedef {[left: number, top: number, right: number, bottom: number]} Box */

const DOT = 0.01; // of the pad
// Each is a share of the drawing's height, but for the slants.
const SPECK = 0.1;
const FAR = 0.3;
const GAP = 0.08; // between two digits
const SHORTEST = 0.55; // of a digit
const WIDEST_DIGIT = 0.72; // unless the gap is a wide one, no more than this is one digit
const WIDE_GAP = 0.22;
const SLANTS = [0, 0.2, 0.4, -0.2];

/** @param {Stroke[]} strokes @returns {Box} Sheared by `slant` first. */
export function boxOf(strokes, slant = 0) {
  let [left, top, right, bottom] = [Infinity, Infinity, -Infinity, -Infinity];
  for (const stroke of strokes) {
    for (const [x, y] of stroke) {
      [left, right] = [Math.min(left, x + slant * y), Math.max(right, x + slant * y)];
      [top, bottom] = [Math.min(top, y), Math.max(bottom, y)];
    }
  }
  return [left, top, right, bottom];
}

/** @param {Box} box */
const sizeOf = ([left, top, right, bottom]) => Math.max(right - left, bottom - top);

/** @param {Stroke[]} strokes */
export const isDot = (strokes) => sizeOf(boxOf(strokes)) < DOT;

/** @param {Box} a @param {Box} b */
const distance = (a, b) => Math.max(a[0] - b[2], b[0] - a[2], a[1] - b[3], b[1] - a[3]);

/** @param {Stroke[]} strokes @returns {{ digits: Stroke[][], specks: Stroke[] }} From left to right. */
export function splitNumber(strokes) {
  if (strokes.length < 2) return { digits: strokes.length ? [strokes] : [], specks: [] };
  const boxes = strokes.map((stroke) => boxOf([stroke]));
  const largest = Math.max(...boxes.map(sizeOf));
  const writing = boxes.filter((box) => sizeOf(box) >= SPECK * largest);
  const isSpeck = boxes.map((box) =>
    writing.every((other) => distance(box, other) > FAR * largest),
  );
  const kept = strokes.filter((_, i) => !isSpeck[i]);
  const splits = SLANTS.map((slant) => splitAt(kept, slant));
  const digits = splits.reduce((most, each) => (each.length > most.length ? each : most));
  return { digits, specks: strokes.filter((_, i) => isSpeck[i]) };
}

/** Cuts at the widest gap that has something as tall as a digit on both sides, and then again.
 * @param {Stroke[]} strokes @param {number} slant @returns {Stroke[][]} */
function splitAt(strokes, slant) {
  const boxes = strokes.map((stroke) => boxOf([stroke], slant)).sort((a, b) => a[0] - b[0]);
  /** @param {Box[]} some */
  const rows = (some) => [Math.min(...some.map((b) => b[1])), Math.max(...some.map((b) => b[3]))];
  const [left, top, right, bottom] = boxOf(strokes, slant);
  const isNarrow = right - left < WIDEST_DIGIT * (bottom - top);
  let [reach, widest, cut] = [boxes[0][2], 0, 0];
  for (let i = 1; i < boxes.length; reach = Math.max(reach, boxes[i++][2])) {
    const gap = boxes[i][0] - reach;
    if (gap <= widest) continue;
    const [a, b] = [rows(boxes.slice(0, i)), rows(boxes.slice(i))];
    const heights = [a[1] - a[0], b[1] - b[0]];
    const [short, tall] = [Math.min(...heights), Math.max(...heights)];
    const shared = Math.min(a[1], b[1]) - Math.max(a[0], b[0]);
    // The two halves of an open 4 stand side by side too, but close, and not level.
    const isLevel = shared > 0.8 * short && (short > 0.8 * tall || !isNarrow);
    const isClear = gap > WIDE_GAP * tall || isLevel;
    if (gap > GAP * tall && short > SHORTEST * tall && shared > 0.6 * short && isClear) {
      [widest, cut] = [gap, boxes[i][0]];
    }
  }
  if (!widest) return [strokes];
  const isLeft = strokes.map((stroke) => boxOf([stroke], slant)[0] < cut);
  return [true, false].flatMap((side) =>
    splitAt(
      strokes.filter((_, i) => isLeft[i] === side),
      slant,
    ),
  );
}
