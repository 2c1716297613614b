// One layer, drawn from its shape alone: a vector as a grid of neurons, a stack as a grid of maps.
// The first layer also has its weights as pictures.

/** @import { Model, WeightPictures } from "../lib/wire.js" */
import { cellsPerUnit, peak, ranking } from "../lib/arrays.js";
import { decimal, neuronName } from "../lib/format.js";
import { Grid, Tiling, within } from "../lib/grid.js";
import { make } from "./dom.js";
import {
  activationScale,
  colourAt,
  context,
  keepSharp,
  paintValues,
  roundSquare,
  theme,
  weightPictures,
} from "./paint.js";

/**
 * @typedef {object} Look
 * @property {number[] | null} values
 * @property {boolean} [isBlame] Then red is where it should be higher, and blue where lower.
 * @property {number | null} chosen
 * @property {number[]} off
 */

const FILTER = 0.5; // a filter's side, as a share of that of the map beside it

export class LayerView {
  /** @type {Look} */
  #look = { values: null, chosen: null, off: [] };
  /** @type {HTMLCanvasElement[] | null} */
  #weights = null;
  #cursor = 0;
  #most = 1;
  #grid = new Grid(1, 1, 1);
  #maps = make("canvas");

  /** @param {Model} model @param {number} layer @param {(index: number) => void} onChoose */
  constructor(model, layer, onChoose) {
    this.model = model;
    this.layer = layer;
    this.shape = model.layers[layer].shape;
    this.cells = cellsPerUnit(this.shape);
    this.isStack = this.shape.length > 1;
    this.isOutput = layer === model.layers.length - 1;
    this.hasWeights = layer === 0 && model.first_layer !== null;
    this.aspect = this.isStack && this.hasWeights ? 1.1 + FILTER : 1;

    // A slider is the role that lets a screen reader walk through many things with the arrow keys.
    this.canvas = make("canvas", {
      tabindex: "0",
      role: "slider",
      "aria-label": `Neurons of layer ${layer + 1}. Arrow keys move, Enter inspects.`,
      "aria-valuemin": "1",
      "aria-valuemax": `${this.shape[0] * this.cells}`,
      "aria-valuenow": "1",
    });
    keepSharp(this.canvas, () => {
      this.#grid = new Grid(this.shape[0], this.canvas.width, this.canvas.height, this.aspect);
      this.#paint();
    });
    this.canvas.addEventListener("click", (event) => onChoose(this.#neuronAt(event)));
    this.canvas.addEventListener("keydown", (event) => this.#onKey(event, onChoose));
    this.canvas.addEventListener("focus", () =>
      this.#moveCursor(this.#look.chosen ?? this.#cursor),
    );
    this.canvas.addEventListener("blur", () => this.#paint());
  }

  /** How much of the page it deserves, beside the other layers. */
  get weight() {
    const [units, rows] = this.shape;
    if (this.isStack) return Math.min(60, units * (0.45 + rows / 24) * this.aspect);
    return this.hasWeights ? 56 : Math.min(30, 12 + units / 2);
  }

  /** @param {WeightPictures | null} weights */
  setWeights(weights) {
    this.#weights = weights && this.hasWeights ? weightPictures(weights) : null;
    this.#paint();
  }

  /** @param {Look} look */
  show(look) {
    [this.#look, this.#most] = [look, look.values ? peak(look.values) : 1];
    this.#paint();
  }

  /** Left, top, right and bottom of all its neurons, from 0 to 1 across the canvas. */
  get extent() {
    const [across, down] = [
      this.#grid.left / this.canvas.width,
      this.#grid.top / this.canvas.height,
    ];
    return [across, down, 1 - across, 1 - down];
  }

  /** Where a neuron is, from 0 to 1 across the canvas. @param {number} index */
  centre(index) {
    const [x, y, side] = this.#cellBox(index);
    return [(x + side / 2) / this.canvas.width, (y + side / 2) / this.canvas.height];
  }

  /** Paints the neuron, or its map, alone. @param {HTMLCanvasElement} canvas @param {number} index */
  thumbnail(canvas, index) {
    const brush = context(canvas);
    brush.clearRect(0, 0, canvas.width, canvas.height);
    this.#paintUnit(brush, Math.floor(index / this.cells), 2, 2, canvas.width - 4);
  }

  /** Left, top and side of a neuron's or a map's square. @param {number} unit */
  #unitBox(unit) {
    const { pitch, across } = this.#grid;
    const [x, y] = this.#grid.corner(unit);
    const gap = this.isStack
      ? Math.max(3 * devicePixelRatio, pitch * 0.1)
      : Math.max(1, pitch * 0.16);
    return [x + across - pitch + gap / 2, y + gap / 2, Math.max(1, pitch - gap)].map(Math.round);
  }

  /** @param {number} index */
  #cellBox(index) {
    const [x, y, side] = this.#unitBox(Math.floor(index / this.cells));
    const columns = this.shape[2] ?? 1;
    const [cell, step] = [index % this.cells, side / columns];
    return [x + (cell % columns) * step, y + Math.floor(cell / columns) * step, step];
  }

  /** A tap anywhere finds the nearest neuron. @param {MouseEvent} event */
  #neuronAt({ clientX, clientY }) {
    const box = this.canvas.getBoundingClientRect();
    const [x, y] = [clientX - box.left, clientY - box.top].map(
      (v) => (v * this.canvas.width) / box.width,
    );
    const unit = this.#grid.nearest(x, y);
    const [left, top, side] = this.#unitBox(unit);
    const columns = this.shape[2] ?? 1;
    if (x < left || unit !== Math.floor((this.#look.chosen ?? -1) / this.cells)) {
      // Cells are too small to aim at, so the first tap finds the one that fires most.
      const map = this.#look.values?.slice(unit * this.cells, (unit + 1) * this.cells);
      return unit * this.cells + (map ? ranking(map)[0] : 0);
    }
    const cell = (/** @type {number} */ offset) =>
      within(Math.floor((offset / side) * columns), columns);
    return unit * this.cells + cell(y - top) * columns + cell(x - left);
  }

  /** @param {KeyboardEvent} event @param {(index: number) => void} onChoose */
  #onKey(event, onChoose) {
    const [row, last] = [this.shape[2] ?? this.#grid.columns, this.shape[0] * this.cells - 1];
    /** @type {Record<string, number>} */
    const steps = {
      ArrowLeft: -1,
      ArrowRight: 1,
      ArrowUp: -row,
      ArrowDown: row,
      PageUp: -this.cells,
      PageDown: this.cells,
      Home: -last,
      End: last,
    };
    if (event.key in steps) this.#moveCursor(within(this.#cursor + steps[event.key], last + 1));
    else if (event.key === "Enter" || event.key === " ") onChoose(this.#cursor);
    else return;
    event.preventDefault();
  }

  /** @param {number} index */
  #moveCursor(index) {
    this.#cursor = index;
    const name = neuronName(this.model, { layer: this.layer, index });
    this.canvas.setAttribute("aria-valuenow", `${index + 1}`);
    this.canvas.setAttribute(
      "aria-valuetext",
      `${name}: ${decimal(this.#look.values?.[index] ?? 0)}`,
    );
    this.#paint();
  }

  #paint() {
    const brush = context(this.canvas);
    const { values, isBlame, chosen } = this.#look;
    brush.clearRect(0, 0, this.canvas.width, this.canvas.height);
    if (this.isStack) {
      const all = values ?? new Uint8Array(this.shape[0] * this.cells);
      const most = (isBlame ? 0.4 : 0.8) * this.#most;
      const scale = isBlame
        ? /** @type {const} */ ([theme.signed, -most, most])
        : activationScale(all, most);
      paintValues(this.#maps, all, this.shape, ...scale, new Tiling(this.shape, 1));
    }
    for (let unit = 0; unit < this.shape[0]; unit++) {
      const [x, y, side] = this.#unitBox(unit);
      this.#paintUnit(brush, unit, x, y, side);
      if (this.isStack && this.#weights) {
        const small = Math.round(side * FILTER);
        const [left, top] = [x - small - Math.ceil(side / 20), y + Math.round((side - small) / 2)];
        brush.drawImage(this.#weights[unit], left, top, small, small);
      }
    }
    if (chosen !== null) this.#ring(brush, chosen, []);
    if (document.activeElement === this.canvas && this.canvas.matches(":focus-visible")) {
      this.#ring(brush, this.#cursor, [4, 3]);
    }
  }

  /** @param {CanvasRenderingContext2D} brush @param {number} unit @param {number} x @param {number} y @param {number} side */
  #paintUnit(brush, unit, x, y, side) {
    const { values, isBlame, off } = this.#look;
    const value = (values?.[unit] ?? 0) / this.#most;
    const level = Math.abs(value);
    const colour = isBlame
      ? colourAt(theme.signed, Number(value > 0))
      : value < 0
        ? theme.muted
        : theme.lit;
    brush.imageSmoothingEnabled = !this.isStack;
    if (this.isStack) {
      const [, rows, columns] = this.shape;
      brush.drawImage(
        this.#maps,
        0,
        unit * (rows + Number(rows > 1)),
        columns,
        rows,
        x,
        y,
        side,
        side,
      );
    } else if (this.#weights) {
      // The frame grows with the activation, so that colour is not the only sign of it.
      const frame = level > 0.01 ? Math.min(4 * devicePixelRatio, side / 11) * Math.sqrt(level) : 0;
      if (frame) {
        brush.fillStyle = colour;
        brush.beginPath();
        roundSquare(brush, [x - frame, y - frame, side + 2 * frame], 1.5 * frame);
        brush.fill();
      }
      brush.globalAlpha = values && !level && !this.isOutput ? 0.3 : 1;
      brush.drawImage(this.#weights[unit], x, y, side, side);
      brush.globalAlpha = 1;
      if (this.isOutput) label(brush, this.model.labels[unit], x, y, side);
    } else if (side < 14 * devicePixelRatio) {
      const ramp = isBlame ? theme.signed : theme.twoSided;
      brush.fillStyle = colourAt(ramp, (1 + value) / 2);
      brush.fillRect(x, y, side, side);
    } else {
      disc(brush, x + side / 2, y + side / 2, side / 2, theme.rest);
      if (level) disc(brush, x + side / 2, y + side / 2, (side / 2) * Math.sqrt(level), colour);
    }
    if (off.includes(unit)) {
      Object.assign(brush, { strokeStyle: theme.ink, lineWidth: Math.max(1, side / 14) });
      brush.stroke(new Path2D(`M${x} ${y}l${side} ${side}m0 ${-side}l${-side} ${side}`));
    }
  }

  /** @param {CanvasRenderingContext2D} brush @param {number} index @param {number[]} dashes */
  #ring(brush, index, dashes) {
    Object.assign(brush, { strokeStyle: theme.ink, lineWidth: 2 * devicePixelRatio });
    brush.setLineDash(dashes);
    brush.beginPath();
    for (const [x, y, side] of [
      this.#unitBox(Math.floor(index / this.cells)),
      this.#cellBox(index),
    ]) {
      roundSquare(brush, [x - 1, y - 1, side + 2], this.isStack || this.hasWeights ? 2 : side);
    }
    brush.stroke();
    brush.setLineDash([]);
  }
}

/** @param {CanvasRenderingContext2D} brush @param {number} x @param {number} y @param {number} radius @param {string} colour */
function disc(brush, x, y, radius, colour) {
  brush.fillStyle = colour;
  brush.beginPath();
  brush.arc(x, y, radius, 0, 2 * Math.PI);
  brush.fill();
}

/** @param {CanvasRenderingContext2D} brush @param {string} text @param {number} x @param {number} y @param {number} side */
function label(brush, text, x, y, side) {
  const size = side / (text.length > 2 ? 5 : 3.2);
  const placed = /** @type {const} */ ([text, x + side / 20, y + size * 0.9, side * 0.9]);
  Object.assign(brush, {
    fillStyle: theme.ink,
    strokeStyle: theme.card,
    lineWidth: size / 4,
    lineJoin: "round",
  });
  brush.font = `700 ${size}px system-ui, sans-serif`;
  brush.strokeText(...placed);
  brush.fillText(...placed);
}
