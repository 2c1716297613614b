// The shapes of the data that the modules pass around. This file is never loaded.

/**
 * @typedef {[x: number, y: number]} Point From 0 to 1 across the pad, y down.
 * @typedef {Point[]} Stroke
 * @typedef {{ layer: number, index: number }} Neuron Layer -1 is the input.
 * @typedef {[layer: number, unit: number]} Unit A neuron of a vector, or a whole map of a stack.
 * @typedef {{ name: string, shape: number[], caption: string }} Layer
 * @typedef {{ shape: number[], bytes: string }} Templates First-layer weights; 128 is zero.
 * @typedef {{ accuracy: number, count: number }} Score
 *
 * @typedef {object} Model
 * @property {string} name
 * @property {string} title
 * @property {string[]} labels
 * @property {{ kind: string, shape: number[] }} input
 * @property {boolean} reads_digits
 * @property {number} parameters
 * @property {Layer[]} layers
 * @property {Templates | null} templates
 * @property {Record<string, Score>} scores
 * @property {string} note
 * @property {string} data The name of the set that it learned from.
 *
 * @typedef {object} Arithmetic
 * @property {number} layer
 * @property {number} index
 * @property {number[]} shape
 * @property {number[]} inputs
 * @property {number[]} weights
 * @property {number | null} bias
 * @property {number} total
 * @property {boolean} rectified
 * @property {number} activation
 * @property {[index: number, activation: number, weight: number][]} strongest
 * @property {[top: number, left: number, side: number] | null} patch
 *
 * @typedef {[from: [number, number], to: [number, number], product: number]} Link
 * @typedef {{ for: number, against: number, evidence: number[], bias: number }} Evidence
 * @typedef {{ model: string, label: string | null, probabilities: number[] }} Opinion
 *
 * @typedef {object} Reading
 * @property {string | null} label
 * @property {number[]} probabilities
 * @property {{ activations: number[] }[]} layers
 * @property {Arithmetic} [neuron]
 * @property {Link[]} [paths]
 * @property {Evidence} [why]
 * @property {Opinion[]} [compare]
 *
 * @typedef {{ index: number, truth: string, pixels: string }} TestPicture
 * @typedef {TestPicture & { position: number, count: number }} Sample
 * @typedef {TestPicture & { answer: string, confidence: number, entropy: number }} Result
 * @typedef {{ label: string | null, box: number[], pixels: number[] }} Part
 * @typedef {{ label: string | null, parts: Part[], pixels: number[], preview: string }} Upload
 * @typedef {{ passed: string[], hints: Record<string, string> }} Verdict
 * @typedef {{ drawing: string } | { pixels: string }} Trophy What won a challenge.
 *
 * @typedef {object} Evaluation
 * @property {string} data
 * @property {number} accuracy
 * @property {number} count
 * @property {number} correct
 * @property {number[][]} confusion
 * @property {{ label: string, count: number, accuracy: number | null, mean_confidence: number | null }[]} classes
 * @property {Result[]} confident_mistakes
 * @property {Result[]} highest_entropy
 * @property {Result[]} lowest_entropy
 *
 * @typedef {{ type: "start", steps: number, labels: string[], shape: number[], watched: string[],
 *   truths: number[], counts: { training: number, held_out: number } }} Start
 * @typedef {{ type: "frame", step: number, training: number, held_out: number, answers: number[],
 *   templates: Templates }} Frame
 * @typedef {Start | Frame | { type: "waiting", place: number } | { type: "done", model: string }
 *   | { type: "failed", message: string }} TrainingEvent
 *
 * @typedef {{ name: string, drawings: string[] }} OwnSymbol Drawings as lib/drawing-code.js has them.
 */

export {};
