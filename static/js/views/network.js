// The whole network: what it sees, each layer, the bars, and the strongest paths across them.

/** @import { Layer, Link, Model, Neuron, Reading, Unit } from "../lib/types.js" */
import { peak } from "../lib/arrays.js";
import { Bars } from "./bars.js";
import { find, frameSquare, make, makeSvg } from "./dom.js";
import { LayerView } from "./layer.js";
import { paintPicture } from "./paint.js";

export class NetworkView {
  #input = find("#input", HTMLCanvasElement);
  #paths = find("#paths", SVGSVGElement);
  /** @type {Link[]} */
  #links = [];

  /** @param {Model} model @param {(neuron: Neuron) => void} onChoose */
  constructor(model, onChoose) {
    this.model = model;
    const last = model.layers.length - 1;
    // The output is drawn as bars. It has a panel too if it is the layer that sees the pixels.
    this.layers = model.layers
      .slice(0, Math.max(1, last))
      .map((_, layer) => new LayerView(model, layer, (index) => onChoose({ layer, index })));
    this.bars = new Bars(find("#bars"), model.labels, (index) => onChoose({ layer: last, index }));

    const panels = this.layers.map((view, number) => {
      const title = make("h2", {}, view.isOutput ? "Weights" : `Layer ${number + 1}`);
      const heading = make("header", {}, title, make("p", {}, caption(model.layers[number], view)));
      const panel = make(
        "section",
        { class: "station layer" },
        heading,
        make("div", {}, view.canvas),
      );
      panel.style.setProperty("--weight", `${view.weight}`);
      return panel;
    });
    find("#layers").replaceChildren(...panels);
    find(".exhibit").classList.toggle("deep", panels.length > 3);
    find("#about-maps").hidden = !this.layers.some((view) => view.isStack);
    find("#input-size").textContent = model.input.shape.slice(1).join(" × ");
    this.resizing = new ResizeObserver(() => this.#drawPaths());
    this.resizing.observe(find("#layers"));
  }

  dispose() {
    this.resizing.disconnect();
  }

  /** @param {Uint8Array} pixels @param {Reading | null} reading @param {Neuron | null} chosen @param {Unit[]} off */
  show(pixels, reading, chosen, off) {
    const live = reading?.label == null ? null : reading;
    const chosenIn = (/** @type {number} */ layer) =>
      chosen?.layer === layer ? chosen.index : null;
    paintPicture(this.#input, pixels, this.model.input.shape);
    this.layers.forEach((view, layer) => {
      const values = view.isOutput ? live?.probabilities : live?.layers[layer].activations;
      const silenced = off.filter((unit) => unit[0] === layer).map((unit) => unit[1]);
      view.show(values ?? null, chosenIn(layer), silenced);
    });
    // Measured before the bars change, while the layout is still up to date.
    // A line to one pixel says little about a neuron that weighs them all, unless it is the subject.
    const toPixels = this.layers[0].isStack || this.layers[0].isOutput || chosen?.layer === 0;
    this.#links = (live?.paths ?? []).filter(([from]) => toPixels || from[0] >= 0);
    this.#drawPaths();
    this.bars.show(live?.probabilities ?? null, chosenIn(this.model.layers.length - 1));

    const patch = reading?.neuron?.patch;
    const frame = find("#patch");
    frame.hidden = !patch;
    if (patch) frameSquare(frame, patch, this.model.input.shape[1]);
  }

  #drawPaths() {
    const origin = this.#paths.getBoundingClientRect();
    const downwards =
      this.layers[0].canvas.getBoundingClientRect().bottom <=
      this.bars.rows[0].row.getBoundingClientRect().top;
    const lines = this.#links.map(([from, to, product]) => {
      const rivals = this.#links.filter((link) => link[1][0] === to[0]).map((link) => link[2]);
      const [[x0, y0], [x1, y1]] = [from, to].map(([layer, index]) => {
        const [element, across, down] = this.#place(layer, index, downwards);
        const box = element.getBoundingClientRect();
        return [
          box.left + across * box.width - origin.left,
          box.top + down * box.height - origin.top,
        ];
      });
      const [midX, midY] = [(x0 + x1) / 2, (y0 + y1) / 2];
      const bend = downwards ? `${x0} ${midY} ${x1} ${midY}` : `${midX} ${y0} ${midX} ${y1}`;
      const width = 0.75 + (1.75 * Math.abs(product)) / peak(rivals);
      const kind = `${product > 0 ? "for" : "against"} ${from[0] < 0 && this.layers.length > 1 ? "faint" : ""}`;
      return makeSvg(
        "g",
        { class: kind },
        makeSvg("path", { d: `M${x0} ${y0}C${bend} ${x1} ${y1}`, "stroke-width": width }),
        makeSvg("circle", { cx: x0, cy: y0, r: 2.5 }),
      );
    });
    this.#paths.replaceChildren(...lines);
  }

  /**
   * An element, and how far across and down it a neuron is.
   * @param {number} layer @param {number} index @param {boolean} downwards
   * @returns {[Element, number, number]}
   */
  #place(layer, index, downwards) {
    if (layer < 0) {
      const [, rows, columns] = this.model.input.shape;
      const row = Math.floor(index / columns) % rows;
      return [this.#input, ((index % columns) + 0.5) / columns, (row + 0.5) / rows];
    }
    const view = this.layers[layer];
    if (!view)
      return downwards ? [this.bars.rows[index].row, 0.5, 0] : [this.bars.rows[index].row, 0, 0.5];
    const [across, down] = view.centre(index);
    return [view.canvas, across, down];
  }
}

/** @param {Layer} layer @param {LayerView} view */
function caption({ shape: [count], caption }, view) {
  if (view.isOutput && view.model.input.shape[0] > 1)
    return "The colours that count for each class.";
  if (view.isOutput) return "Red: ink here counts for the class. Blue: against.";
  if (!view.templates) return `${count} ${caption}`;
  return `${count} ${caption}, ${view.isStack ? "and their maps" : "each drawn as its weights"}`;
}
