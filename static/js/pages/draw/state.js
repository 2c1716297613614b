// What the exhibit shows: the fields of its address, and what the server has said about them.

/** @import { ValueOf } from "../../lib/address.js" */
/** @import { Store } from "../../lib/store.js" */
/** @import { Neuron, Unit } from "../../lib/types.js" */
/** @import * as wire from "../../lib/wire.js" */
/** @import { EXHIBIT } from "../../lib/fields.js" */
/** @import { Subject } from "./subject.js" */
import { cellsPerUnit } from "../../lib/arrays.js";

/**
 * @typedef {object} Shown A reply, with the question that it answers.
 * @property {Subject} subject
 * @property {wire.PredictQuestion} question
 * @property {wire.Prediction | null} reading
 *
 * @typedef {object} Facts
 * @property {number} turn Counts the times that the subject was replaced, and not just added to.
 * @property {number} ink Counts the pen's movements.
 * @property {wire.Model | null} about
 * @property {(wire.Sample & { model: string }) | null} sample
 * @property {{ picture: string, model: string, reply: wire.PicturePrediction } | null} upload
 * @property {Shown | null} shown
 * @property {wire.Accuracy | string | null} price Of the alterations, or why it is not known.
 * @property {boolean} sliding
 * @property {number[]} losses Of the latest steps of teaching.
 * @property {(wire.Fooled & { of: string }) | null} fooled
 * @property {wire.Detectors | null} detectors
 *
 * @typedef {ValueOf<typeof EXHIBIT> & Facts} Value
 * @typedef {Store<Value>} State
 */

/** @type {Facts} */
export const NO_FACTS = {
  turn: 0,
  ink: 0,
  about: null,
  sample: null,
  upload: null,
  shown: null,
  price: null,
  sliding: false,
  losses: [],
  fooled: null,
  detectors: null,
};

/** What only makes sense for the model that it was chosen for. */
export const OF_ONE_MODEL = {
  neuron: null,
  cell: null,
  against: null,
  label: null,
  target: null,
  rank: null,
  depth: 0,
  blend: 0,
};

/** The description of the chosen model, once it is here. @param {Value} value */
export const modelOf = ({ about, model }) => (about?.name === model ? about : null);

/** @param {Value} value */
export const takesDrawings = ({ about }) => (about?.input.kind ?? "drawing") === "drawing";

/** Whether the pad shows the drawing, and no picture in its place. @param {Value} value */
export const showsInk = (value) =>
  takesDrawings(value) && value.digit === null && value.rank === null && value.picture === null;

/** @param {Value} value */
export const isUncentred = (value) => !value.centre && showsInk(value);

/** @param {Value} value */
export const isAltered = (value) =>
  value.off.length > 0 || value.changes.length > 0 || isUncentred(value);

/** The neuron or map that switching this neuron off silences. @param {wire.Model} model @param {Neuron} neuron @returns {Unit} */
export const unitOf = (model, { layer, index }) => [
  layer,
  Math.floor(index / cellsPerUnit(model.layers[layer].shape)),
];

/** @param {number[][]} units @param {Unit} unit */
export const includes = (units, unit) => units.some((each) => `${each}` === `${unit}`);
