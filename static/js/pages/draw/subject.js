// What the network is given: a test picture, a part of an own picture, or one digit of the drawing.

/** @import { Placement } from "../../lib/raster.js" */
/** @import { Stroke } from "../../lib/types.js" */
/** @import { Value } from "./state.js" */
import { pack, size, unpack } from "../../lib/arrays.js";
import { LIMITS } from "../../lib/limits.js";
import { boxOf, isDot, splitNumber } from "../../lib/number.js";
import { AS_DRAWN, fit, rasterize } from "../../lib/raster.js";
import { modelOf, takesDrawings } from "./state.js";

const PEN_ROOM = 0.035; // round a box, as a share of the pad

/**
 * @typedef {object} Subject
 * @property {number[]} pixels
 * @property {boolean} isBlank
 * @property {boolean} [isDot]
 * @property {string} [truth]
 * @property {Placement} [placement] From the pad to those pixels.
 * @property {number} part Which of several digits this is.
 * @property {{ box: number[], row: number, label?: string | null, isDoubtful?: boolean }[]} parts
 * @property {string[]} others The pixels of them all, if the server must be asked for their labels.
 * @property {number[][]} leftOut Boxes.
 */

const ALONE = { isBlank: false, part: 0, parts: [], others: [], leftOut: [] };

/** The strokes as the chosen model takes them. @param {Value} value @param {Stroke[]} strokes */
export function digitsOf(value, strokes) {
  const split = value.about?.reads_digits && value.centre ? splitNumber(strokes) : null;
  return split && split.digits.length <= LIMITS.digitsOnPad
    ? split
    : { digits: [strokes], specks: [] };
}

/** @param {Value} value @param {Stroke[]} strokes @returns {Subject | null} Null until it has arrived. */
export function subjectOf(value, strokes) {
  const { model, digit, rank, picture, sample, upload } = value;
  const about = modelOf(value);
  if (!about) return null;
  if (digit !== null || rank !== null) {
    if (sample?.model !== model || sample.index !== digit) return null;
    return { ...ALONE, pixels: Array.from(unpack(sample.pixels)), truth: sample.truth };
  }
  if (picture !== null) {
    if (upload?.model !== model || upload.picture !== picture) return null;
    const { parts, pixels, left_out: leftOut } = upload.reply;
    const part = (value.part ?? 0) < parts.length ? (value.part ?? 0) : 0;
    const isAltered = value.off.length > 0 || value.changes.length > 0;
    return {
      pixels: parts[part]?.pixels ?? pixels,
      isBlank: !parts.length,
      part,
      parts: parts.map(({ box, row, label, doubtful }) => ({
        box,
        row,
        label,
        isDoubtful: doubtful,
      })),
      others: isAltered ? parts.map((each) => pack(each.pixels)) : [],
      leftOut,
    };
  }
  if (!strokes.length || !takesDrawings(value)) {
    return { ...ALONE, isBlank: true, pixels: Array(size(about.input.shape)).fill(0) };
  }

  const { digits, specks } = digitsOf(value, strokes);
  const latest = strokes.filter((stroke) => !specks.includes(stroke)).pop() ?? [];
  const part =
    value.part !== null && value.part < digits.length
      ? value.part
      : digits.findIndex((each) => each.includes(latest));
  const placement = value.centre ? fit(digits[part]) : AS_DRAWN;
  /** @param {Stroke[]} some */
  const boxRound = (some) => boxOf(some).map((edge, i) => edge + (i < 2 ? -PEN_ROOM : PEN_ROOM));
  const number = digits.length > 1 ? digits : [];
  return {
    pixels: Array.from(rasterize(digits[part], placement)),
    isBlank: false,
    isDot: isDot(digits[part]),
    placement,
    part,
    parts: number.map((each) => ({ box: boxRound(each), row: 0 })),
    others: number.map((each) => pack(rasterize(each))),
    leftOut: specks.map((each) => boxRound([each])),
  };
}
