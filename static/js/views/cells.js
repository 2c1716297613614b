// A square picture of numbers, in which one cell can be pointed at, tapped or arrowed to.

/** @import { Ramp } from "./paint.js" */
import { peak } from "../lib/arrays.js";
import { Tiling, within } from "../lib/grid.js";
import { find, frameSquare } from "./dom.js";
import { paintValues, theme } from "./paint.js";

export class Cells {
  #tiling = new Tiling([1]);
  #marked = 0;

  /**
   * @param {string} selector Of a frame made by the `cells` macro.
   * @param {{ onChoose?: (index: number) => void, onPoint?: (index: number | null) => void }} listeners
   */
  constructor(selector, { onChoose, onPoint } = {}) {
    this.frame = find(selector);
    this.canvas = find("canvas", HTMLCanvasElement, this.frame);
    this.marker = find("i", HTMLElement, this.frame);
    this.frame.addEventListener("click", (event) => onChoose?.(this.at(event)));
    this.frame.addEventListener("pointermove", (event) => onPoint?.(this.at(event)));
    this.frame.addEventListener("pointerleave", () => onPoint?.(null));
    this.frame.addEventListener("keydown", (event) => {
      const { tiles, rows, columns, across } = this.#tiling;
      const [row, map] = [rows > 1 ? columns : across, rows * columns];
      /** @type {Record<string, number>} */
      const steps = {
        ArrowLeft: -1,
        ArrowRight: 1,
        ArrowUp: -row,
        ArrowDown: row,
        PageUp: -map,
        PageDown: map,
      };
      if (!(event.key in steps)) return;
      event.preventDefault();
      onPoint?.(null);
      onChoose?.(within(this.#marked + steps[event.key], tiles * map));
    });
  }

  /** @param {ArrayLike<number>} values @param {number[]} shape @param {Ramp} colours @param {number} low @param {number} high */
  paint(values, shape, colours, low, high) {
    this.#tiling = new Tiling(shape);
    paintValues(this.canvas, values, shape, colours, low, high, this.#tiling);
  }

  /** Red for positive and blue for negative. @param {number[]} values @param {number[]} shape */
  paintSigned(values, shape, most = peak(values)) {
    this.paint(values, shape, theme.signed, -most, most);
    return most;
  }

  /** @param {number | null} index */
  mark(index) {
    this.marker.hidden = index === null;
    if (index === null) return;
    this.#marked = index;
    const [[x, y], [left, top, side]] = [this.#tiling.place(index), this.#fit()];
    frameSquare(this.marker, [top + y, left + x, 1], side);
  }

  /** @param {{ clientX: number, clientY: number }} event */
  at({ clientX, clientY }) {
    const [box, [left, top, side]] = [this.frame.getBoundingClientRect(), this.#fit()];
    const [x, y] = [clientX - box.left, clientY - box.top].map((v) => (v * side) / box.width);
    return this.#tiling.nearest(x - left, y - top);
  }

  /** The margins round the picture, and the frame's side, in cells. */
  #fit() {
    const { width, height } = this.#tiling;
    const side = Math.max(width, height);
    return [(side - width) / 2, (side - height) / 2, side];
  }
}
