// One layer, drawn from its shape alone: a vector as a grid of neurons, a stack as a grid of maps.
// The first layer also has its weights as pictures.

/** @import { Model } from "../lib/types.js" */
import { cellsPerUnit, peak, ranking } from "../lib/arrays.js";
import { decimal, neuronName } from "../lib/format.js";
import { Grid, within } from "../lib/grid.js";
import { make } from "./dom.js";
import {
  colourAt,
  context,
  keepSharp,
  onThemeChange,
  paintValues,
  templatePictures,
  theme,
} from "./paint.js";

const FILTER = 0.5; // a filter's side, as a share of that of the map beside it

export class LayerView {
  /** @type {number[] | null} */
  #activations = null;
  /** @type {number | null} */
  #chosen = null;
  /** @type {number[]} */
  #off = [];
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
    const weights = layer === 0 ? model.templates : null;
    this.templates = weights && templatePictures(weights);
    this.aspect = this.isStack && this.templates ? 1.1 + FILTER : 1;
    onThemeChange(() => {
      this.templates = weights && templatePictures(weights);
    });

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
    this.canvas.addEventListener("focus", () => this.#moveCursor(this.#chosen ?? this.#cursor));
    this.canvas.addEventListener("blur", () => this.#paint());
  }

  /** How much of the page it deserves, beside the other layers. */
  get weight() {
    const [units, rows] = this.shape;
    if (this.isStack) return Math.min(60, units * (0.45 + rows / 24) * this.aspect);
    return this.templates ? 56 : Math.min(30, 12 + units / 2);
  }

  /** @param {number[] | null} activations @param {number | null} chosen @param {number[]} off */
  show(activations, chosen, off) {
    [this.#activations, this.#chosen, this.#off] = [activations, chosen, off];
    this.#most = activations ? peak(activations) : 1;
    this.#paint();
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
    if (x < left && this.aspect > 1) {
      // A tap on a filter finds the cell where it fires most.
      const map = this.#activations?.slice(unit * this.cells, (unit + 1) * this.cells);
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
      `${name}: ${decimal(this.#activations?.[index] ?? 0)}`,
    );
    this.#paint();
  }

  #paint() {
    const brush = context(this.canvas);
    brush.clearRect(0, 0, this.canvas.width, this.canvas.height);
    if (this.isStack) {
      const values = this.#activations ?? new Uint8Array(this.shape[0] * this.cells);
      paintValues(this.#maps, values, this.shape, theme.activation, 0, 0.8 * this.#most, 1);
    }
    for (let unit = 0; unit < this.shape[0]; unit++) {
      const [x, y, side] = this.#unitBox(unit);
      this.#paintUnit(brush, unit, x, y, side);
      if (this.isStack && this.templates) {
        const small = Math.round(side * FILTER);
        brush.drawImage(
          this.templates[unit],
          x - small - Math.ceil(side / 20),
          y + Math.round((side - small) / 2),
          small,
          small,
        );
      }
    }
    if (this.#chosen !== null) this.#ring(brush, this.#chosen, []);
    if (this.canvas.matches(":focus-visible")) this.#ring(brush, this.#cursor, [4, 3]);
  }

  /** @param {CanvasRenderingContext2D} brush @param {number} unit @param {number} x @param {number} y @param {number} side */
  #paintUnit(brush, unit, x, y, side) {
    const level = Math.max(0, this.#activations?.[unit] ?? 0) / this.#most;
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
    } else if (this.templates) {
      // The frame grows with the activation, so that colour is not the only sign of it.
      const frame = level > 0.01 ? Math.min(4 * devicePixelRatio, side / 11) * Math.sqrt(level) : 0;
      brush.fillStyle = theme.lit;
      brush.beginPath();
      brush.roundRect(x - frame, y - frame, side + 2 * frame, side + 2 * frame, 1.5 * frame);
      if (frame) brush.fill();
      brush.globalAlpha = this.#activations && !level ? (this.isOutput ? 1 : 0.3) : 1;
      brush.drawImage(this.templates[unit], x, y, side, side);
      brush.globalAlpha = 1;
      if (this.isOutput) {
        const label = /** @type {const} */ ([
          this.model.labels[unit],
          x + side / 20,
          y + side / 5,
          side * 0.9,
        ]);
        Object.assign(brush, {
          fillStyle: theme.ink,
          strokeStyle: theme.card,
          lineWidth: side / 20,
          lineJoin: "round",
        });
        brush.font = `700 ${side / 5}px system-ui`;
        brush.strokeText(...label);
        brush.fillText(...label);
      }
    } else if (side < 14 * devicePixelRatio) {
      brush.fillStyle = colourAt(theme.activation, level);
      brush.fillRect(x, y, side, side);
    } else {
      disc(brush, x + side / 2, y + side / 2, side / 2, theme.rest);
      disc(brush, x + side / 2, y + side / 2, (side / 2) * Math.sqrt(level), theme.lit);
    }
    if (this.#off.includes(unit)) {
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
      brush.roundRect(x - 1, y - 1, side + 2, side + 2, this.isStack || this.templates ? 2 : side);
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
