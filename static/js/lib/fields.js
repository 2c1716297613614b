// What the address of the exhibit holds. Evaluate shares the first two.

/** @import { Field } from "./address.js" */
/** @import { Change, Neuron } from "./types.js" */
import { amount, flag, list, readPair, whole, word, writePair } from "./address.js";
import { decode } from "./drawing-code.js";

export const VARIANT = {
  model: word(""),
  /** @type {Field<Change[]>} The server checks each one. */
  changes: {
    usual: [],
    afterHash: true,
    write: JSON.stringify,
    read(text) {
      try {
        const changes = JSON.parse(text);
        return changes.every((/** @type {Change} */ each) => each.type) ? changes : undefined;
      } catch {
        return undefined;
      }
    },
  },
};

export const EXHIBIT = {
  ...VARIANT,
  // What the network is given: a test picture, or else an own picture, or else the drawing.
  digit: whole(null),
  rank: whole(null), // its place among the least certain, when stepping through those
  picture: word(null, /^\w{1,20}$/),
  /** @type {Field<string>} */
  drawing: { usual: "", afterHash: true, read: (code) => (decode(code) ? code : undefined) },
  part: whole(null), // which digit of a number; if null, the latest or the first
  // How it is altered.
  off: list(readPair, writePair),
  centre: flag(true),
  // What is looked at.
  /** @type {Field<Neuron | null>} */
  neuron: {
    usual: null,
    read(text) {
      const pair = readPair(text);
      return pair && { layer: pair[0], index: pair[1] };
    },
    write: ({ layer, index }) => writePair([layer, index]),
  },
  cell: whole(null), // one of that neuron's inputs
  show: word(null, /^(neuron|why|teach|compare|experiment|more|map|fool|paint)$/),
  against: whole(null),
  paths: flag(true),
  heat: flag(false),
  projector: flag(false),
  // Teach, Map, Fool and Paint.
  label: whole(null),
  beat: whole(1, 4),
  rate: amount(0.001),
  depth: whole(0),
  target: whole(null),
  blend: whole(0, 100),
  detects: whole(7, 9),
  painted: { ...word("", /^[rb.]{196}$/), afterHash: true },
};
