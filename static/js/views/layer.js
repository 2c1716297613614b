// One layer on the page: where its neurons lie, and choosing one by tap or by keyboard.

/** @import { Model, WeightPictures } from "../lib/wire.js" */
/** @import { Look } from "./layer-paint.js" */
import { cellsPerUnit, ranking } from "../lib/arrays.js";
import { decimal, neuronName } from "../lib/format.js";
import { Grid, within } from "../lib/grid.js";
import { make } from "./dom.js";
import { FILTER, LayerPainter } from "./layer-paint.js";
import { keepSharp, weightPictures } from "./paint.js";

export class LayerView {
  /** @type {HTMLCanvasElement[] | null} */
  #weights = null;
  #cursor = 0;
  #grid = new Grid(1, 1, 1);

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
    this.painter = new LayerPainter(this.canvas, this.shape, this.isOutput ? model.labels : null);
    keepSharp(this.canvas, () => this.#arrange());
    this.canvas.addEventListener("click", (event) => {
      this.#moveCursor(this.#neuronAt(event));
      onChoose(this.#cursor);
    });
    this.canvas.addEventListener("keydown", (event) => this.#onKey(event, onChoose));
    this.canvas.addEventListener("focus", () =>
      this.#moveCursor(this.painter.look.chosen ?? this.#cursor),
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
    this.#arrange();
  }

  /** @param {Look} look */
  show(look) {
    this.painter.look = look;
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
    this.painter.thumbnail(canvas, Math.floor(index / this.cells));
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
    if (x < left || unit !== Math.floor((this.painter.look.chosen ?? -1) / this.cells)) {
      // Cells are too small to aim at, so the first tap finds the one that fires most.
      const map = this.painter.look.values?.slice(unit * this.cells, (unit + 1) * this.cells);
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
      `${name}: ${decimal(this.painter.look.values?.[index] ?? 0)}`,
    );
    this.#paint();
  }

  #arrange() {
    this.#grid = new Grid(this.shape[0], this.canvas.width, this.canvas.height, this.aspect);
    const boxes = Array.from({ length: this.shape[0] }, (_, unit) => this.#unitBox(unit));
    this.painter.arrange(boxes, this.#weights);
    this.#paint();
  }

  #paint() {
    const { painter, canvas } = this;
    /** @param {number} index */
    const boxes = (index) => [this.#unitBox(Math.floor(index / this.cells)), this.#cellBox(index)];
    painter.paint();
    if (painter.look.chosen !== null) painter.ring(boxes(painter.look.chosen), []);
    if (canvas.matches(":focus-visible")) painter.ring(boxes(this.#cursor), [4, 3]);
  }
}
