// How the page sees that a chapter's task is done. app/course/chapters.toml names one for each.

/** @import { Value } from "../draw/state.js" */
import { ranking } from "../../lib/arrays.js";
import { decode } from "../../lib/drawing-code.js";
import { boxOf } from "../../lib/number.js";

const SMALL = 0.55; // of the pad
const GOOD_DETECTOR = 0.795; // which is shown as 80%
const HIGH_LOSS = 3;

/** The answer to the learner's own ink, if there is one. @param {Value} value */
const own = ({ shown }) =>
  shown?.subject.placement && shown.reading?.label != null ? shown.reading : null;

/** @param {Value} value */
const best = (value) => ranking(own(value)?.probabilities ?? [])[0];

/** @type {Record<string, (value: Value, memory: Set<string>) => unknown>} */
export const GOALS = {
  uncentred(value) {
    const [left, top, right, bottom] = boxOf(decode(value.drawing) ?? []);
    return (
      value.drawing && own(value) && !value.centre && Math.max(right - left, bottom - top) < SMALL
    );
  },
  detector: ({ detectors }) => (detectors?.painted.accuracy ?? 0) >= GOOD_DETECTOR,
  winner: (value) => own(value)?.neuron && own(value)?.neuron?.index === best(value),
  mapped: (value) => own(value)?.place && value.depth === value.about?.layers.length,
  "high-loss": (value) => value.drawing && (own(value)?.lesson?.loss ?? 0) > HIGH_LOSS,
  taught(value, disbelieved) {
    const label = value.shown?.question.lesson?.label;
    if (!own(value) || label === undefined) return false;
    const lesson = `${value.drawing} ${label}`;
    if (best(value) !== label) disbelieved.add(lesson);
    return (
      best(value) === label && disbelieved.has(lesson) && value.shown?.question.changes?.length
    );
  },
  trained: (value) => value.drawing && own(value) && value.about?.expires,
  fooled: (value) =>
    value.fooled?.largest_change && value.blend > 0 && best(value) === value.target,
  slid: (value) => own(value) && value.sliding,
};
