// What the Draw page is looking at. Its parts change this, and listen for each other's changes.

/** @import { Model, Neuron, Reading, Sample, Unit, Upload } from "../../lib/types.js" */
/** @import { Placement } from "../../lib/raster.js" */
/** @typedef {{ reading: Reading | null, pixels: Uint8Array, placement: Placement | null }} Shown */

export class State {
  /** @type {Sample | null} A test picture, in place of the drawing. */
  sample = null;
  /** @type {(Upload & { file: Blob, part: number }) | null} Or the learner's own picture. */
  upload = null;
  /** @type {Neuron | null} */
  neuron = null;
  /** @type {Unit[]} */
  off = [];
  /** @type {number | null} The class that the answer is set against; the runner-up if null. */
  against = null;
  tab = "neuron";
  fitting = true;
  paths = true;
  /** Counts the times that the subject was replaced. A reply about an earlier one is dropped. */
  subject = 0;
  /** @type {((changed: Set<string>) => void)[]} */
  #listeners = [];

  /** @param {Model} model */
  constructor(model) {
    this.model = model;
  }

  get takesDrawings() {
    return this.model.input.kind === "drawing";
  }

  get isAltered() {
    return this.off.length > 0 || !this.fitting;
  }

  /** @param {Unit} unit */
  isOff([layer, unit]) {
    return this.off.some((each) => each[0] === layer && each[1] === unit);
  }

  /** Switches it off if it is on, and on if it is off. @param {Unit} unit */
  toggle(unit) {
    const others = this.off.filter((each) => `${each}` !== `${unit}`);
    this.set({ off: this.isOff(unit) ? others : [...others, unit] });
  }

  /** @param {Partial<State>} changes */
  set(changes) {
    Object.assign(this, changes);
    const changed = new Set(Object.keys(changes));
    for (const listener of this.#listeners) listener(changed);
  }

  /** Looks at something else: the drawing, unless the changes name a picture. @param {Partial<State>} changes */
  turnTo(changes = {}) {
    this.set({ sample: null, upload: null, subject: this.subject + 1, ...changes });
  }

  /** Runs now, and whenever any of these is set. @param {(keyof State)[]} keys @param {() => void} listener */
  watch(keys, listener) {
    this.#listeners.push((changed) => keys.some((key) => changed.has(key)) && listener());
    listener();
  }
}
