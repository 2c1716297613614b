// One neuron's arithmetic: inputs × weights, the sum, the bias, and what comes out.

/** @import { Arithmetic, Model, Neuron, Reading, TestPicture } from "../lib/types.js" */
/** @import { NetworkView } from "./network.js" */
import { cellsPerUnit, peak, sum } from "../lib/arrays.js";
import { decimal, neuronName, share, signed } from "../lib/format.js";
import { within } from "../lib/grid.js";
import { button, find, frameSquare, make, setText } from "./dom.js";
import { paintSigned, paintValues, picture, theme } from "./paint.js";

export class NeuronView {
  /** @type {Neuron[]} */
  #sources = [];
  /** The first neuron of the map on show, and that map's side. */
  #map = { layer: 0, first: 0, side: 1 };

  /** @param {(neuron: Neuron) => void} onChoose */
  constructor(onChoose) {
    // Made once and refilled, so that one can be tapped or focused while the drawing changes.
    this.inputs = Array.from({ length: 4 }, (_, slot) => {
      const [canvas, value] = [make("canvas", { width: "72", height: "72" }), make("span")];
      return {
        canvas,
        value,
        element: button({ class: "thumb" }, () => onChoose(this.#sources[slot]), canvas, value),
      };
    });
    const map = find("#neuron-map");
    map.addEventListener("click", ({ offsetX, offsetY }) => {
      const { layer, first, side } = this.#map;
      const [row, column] = [offsetY, offsetX].map((v) =>
        within(Math.floor((v / map.clientWidth) * side), side),
      );
      onChoose({ layer, index: first + row * side + column });
    });
    find("#strongest").append(...this.inputs.map(({ element }) => element));
  }

  /** @param {NetworkView} network @param {Reading | null} reading @param {boolean} isOff */
  show(network, reading, isOff) {
    const neuron = reading?.neuron;
    find("#neuron-invitation").hidden = Boolean(neuron);
    find("#neuron").hidden = !neuron;
    if (!neuron) return;

    const { model } = network;
    const { layer, shape, inputs, weights } = neuron;
    const pools = neuron.bias === null;
    setText("#neuron-name", neuronName(model, neuron));
    setText("#switch-off", `Switch ${neuron.patch ? "its map " : ""}${isOff ? "on" : "off"}`);
    const pixels = shape[0] === 3 ? "red, green, blue" : "the pixels";
    setText("#inputs-name", neuron.patch ? "the patch it sees" : layer ? `layer ${layer}` : pixels);
    setText(
      "#weights-name",
      pools ? "1 for the largest" : neuron.patch ? "its filter" : "its weights",
    );

    const canvas = (/** @type {string} */ name) => find(`#neuron-${name}`, HTMLCanvasElement);
    const low = layer ? 0 : Math.min(0, ...inputs);
    paintValues(
      canvas("inputs"),
      inputs,
      shape,
      layer ? theme.activation : theme.grey,
      low,
      peak(inputs),
    );
    const most = paintSigned(canvas("weights"), weights, shape);
    paintSigned(
      canvas("products"),
      inputs.map((input, i) => input * weights[i]),
      shape,
    );
    setText("#weights-low", signed(-most));
    setText("#weights-high", signed(most));

    const isOutput = layer === model.layers.length - 1;
    const lines = [
      ...sumLines(neuron, isOutput, isOff),
      ...(isOutput ? softmaxLines(reading, neuron.index) : []),
    ];
    find("#neuron-sums").replaceChildren(
      ...lines.map(([name, value]) => make("div", {}, make("dt", {}, name), make("dd", {}, value))),
    );
    find("#relu-note").hidden = !neuron.rectified;
    this.#showStrongest(network, neuron);
    this.#showMap(model, reading, neuron);
  }

  /** A cell's whole map, large enough to pick another cell from. @param {Model} model @param {Reading} reading @param {Neuron} neuron */
  #showMap(model, reading, { layer, index }) {
    const side = model.layers[layer].shape[1];
    find("#map-figure").hidden = !side;
    if (!side) return;
    const cell = index % side ** 2;
    this.#map = { layer, first: index - cell, side };
    const values = reading.layers[layer].activations.slice(index - cell, index - cell + side ** 2);
    paintValues(
      find("#neuron-map", HTMLCanvasElement),
      values,
      [1, side, side],
      theme.activation,
      0,
      peak(values),
    );
    frameSquare(find("#map-cell"), [Math.floor(cell / side), cell % side, 1], side);
  }

  /** @param {Model} model @param {TestPicture[] | string} pictures Or why there are none. @param {(index: number) => void} onOpen */
  showFavourites(model, pictures, onOpen) {
    const thumb = (/** @type {TestPicture} */ { index, truth, pixels }) =>
      button(
        { class: "thumb", "aria-label": `Open test picture ${index}: ${truth}` },
        () => onOpen(index),
        picture(pixels, model.input.shape),
      );
    find("#favourites").replaceChildren(
      ...(typeof pictures === "string" ? [make("p", {}, pictures)] : pictures.map(thumb)),
    );
  }

  /** @param {NetworkView} network @param {Arithmetic} neuron */
  #showStrongest(network, { layer, strongest }) {
    find("#strongest-section").hidden = layer === 0;
    if (layer === 0) return;
    this.#sources = strongest.map(([index]) => ({ layer: layer - 1, index }));
    this.inputs.forEach(({ element, canvas, value }, slot) => {
      element.hidden = slot >= strongest.length;
      if (element.hidden) return;
      const [index, activation, weight] = strongest[slot];
      network.layers[layer - 1].thumbnail(canvas, index);
      setText(value, signed(activation * weight));
      element.setAttribute(
        "aria-label",
        `${value.textContent} from ${neuronName(network.model, this.#sources[slot])}`,
      );
    });
  }
}

/** The neuron or map that switching this neuron off silences. @param {Model} model @param {Neuron} neuron */
export function unitOf(model, { layer, index }) {
  return /** @type {[number, number]} */ ([
    layer,
    Math.floor(index / cellsPerUnit(model.layers[layer].shape)),
  ]);
}

/** @param {Arithmetic} neuron @param {boolean} isOutput @param {boolean} isOff */
function sumLines({ total, bias, rectified, activation }, isOutput, isOff) {
  const result = [
    isOff ? "switched off" : rectified ? "after ReLU" : "activation",
    decimal(activation),
  ];
  if (bias === null) return [["the largest", decimal(total)], result];
  // The sum takes the rounding error, so that the figures shown add up.
  const decimals = isOutput ? 4 : 2; // a power of e magnifies it
  const [shownBias, shownTotal] = [bias, total + bias].map((value) =>
    Number(value.toFixed(decimals)),
  );
  const lines = [
    ["sum", decimal(shownTotal - shownBias, decimals)],
    [isOutput && isOff ? "+ bias − 1000" : "+ bias", decimal(shownBias, decimals)],
    [isOutput ? "= logit" : "=", decimal(shownTotal, decimals)],
  ];
  return isOutput ? lines : [...lines, result];
}

/** @param {Reading} reading @param {number} index */
function softmaxLines({ layers, probabilities }, index) {
  const powers = layers[layers.length - 1].activations.map(Math.exp);
  const short = (/** @type {number} */ value) =>
    value >= 1e5 && value < 1e8 ? value.toFixed(0) : value.toPrecision(5);
  return [
    ["e to that power", short(powers[index])],
    ["÷ sum for all", short(sum(powers))],
    ["= probability", share(Math.min(probabilities[index], 0.9999), 2)],
  ];
}
