// Turns pen strokes into the 28×28 picture that the networks read, the way MNIST was made: fitted to
// 20×20, with a constant pen, and its centre of mass in the middle. It is all geometry, because
// privacy browsers scramble what is read back from a canvas.

/** @import { Stroke } from "./types.js" */
/** @typedef {{ scale: number, x: number, y: number }} Placement pixel = pad × scale + (x, y) */

export const SIDE = 28;
const BOX = 20;
const PEN = 2.5;
const CENTRE = 14.5; // the middle of pixel 14
const SMALLEST = 0.01; // of the pad: a tap stays a dot, however the finger trembled

/** The pad as it is, with no rescaling or centring. @type {Placement} */
export const AS_DRAWN = { scale: SIDE, x: 0, y: 0 };

/**
 * @param {Stroke[]} strokes
 * @param {Placement} placement
 * @returns {Uint8Array} 784 bytes, row by row. Ink is bright.
 */
export function rasterize(strokes, placement = fit(strokes)) {
  const { scale, x, y } = placement;
  const pixels = new Uint8Array(SIDE * SIDE);
  for (const stroke of strokes) {
    stroke.forEach(([toX, toY], i) => {
      const [fromX, fromY] = stroke[Math.max(0, i - 1)];
      inkSegment(pixels, fromX * scale + x, fromY * scale + y, toX * scale + x, toY * scale + y);
    });
  }
  return pixels;
}

/** @param {Stroke[]} strokes @returns {Placement} */
export function fit(strokes) {
  let [left, top, right, bottom] = [Infinity, Infinity, -Infinity, -Infinity];
  for (const [x, y] of strokes.flat()) {
    left = Math.min(left, x);
    right = Math.max(right, x);
    top = Math.min(top, y);
    bottom = Math.max(bottom, y);
  }
  if (left > right) return AS_DRAWN;

  const scale = (BOX - PEN) / Math.max(right - left, bottom - top, SMALLEST);
  const x = CENTRE - (scale * (left + right)) / 2;
  const y = CENTRE - (scale * (top + bottom)) / 2;
  let [mass, across, down] = [0, 0, 0];
  rasterize(strokes, { scale, x, y }).forEach((ink, i) => {
    mass += ink;
    across += ink * ((i % SIDE) + 0.5);
    down += ink * (Math.floor(i / SIDE) + 0.5);
  });
  return { scale, x: x + CENTRE - across / mass, y: y + CENTRE - down / mass };
}

/**
 * A pixel is inked by how far inside the pen's edge its middle lies.
 * @param {Uint8Array} pixels
 * @param {number} x0 @param {number} y0 @param {number} x1 @param {number} y1
 */
function inkSegment(pixels, x0, y0, x1, y1) {
  const reach = PEN / 2 + 0.5;
  const [dx, dy] = [x1 - x0, y1 - y0];
  const lengthSquared = dx * dx + dy * dy || 1;
  const [firstColumn, lastColumn] = span(x0, x1, reach);
  const [firstRow, lastRow] = span(y0, y1, reach);
  for (let row = firstRow; row <= lastRow; row++) {
    for (let column = firstColumn; column <= lastColumn; column++) {
      const x = column + 0.5 - x0;
      const y = row + 0.5 - y0;
      const along = Math.min(1, Math.max(0, (x * dx + y * dy) / lengthSquared));
      const distance = Math.sqrt((x - along * dx) ** 2 + (y - along * dy) ** 2);
      const ink = Math.round(255 * Math.min(1, reach - distance));
      if (ink > pixels[row * SIDE + column]) pixels[row * SIDE + column] = ink;
    }
  }
}

/** @param {number} from @param {number} to @param {number} reach */
function span(from, to, reach) {
  const first = Math.floor(Math.min(from, to) - reach);
  return [Math.max(0, first), Math.min(SIDE - 1, Math.floor(Math.max(from, to) + reach))];
}
