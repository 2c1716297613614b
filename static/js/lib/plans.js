// The settings of a training run, and the presets. Each preset teaches one thing.

/** @import { Plan } from "./wire.js" */
import { amount, flag, whole, word } from "./address.js";

export const SETTINGS = {
  network: word("mlp", /^(linear|mlp|lenet)$/),
  hidden: word("64, 32", /^[\d,\s]{0,30}$/),
  rate: amount(0.005),
  pictures: whole(9000),
  data: word("mnist", /^[\w-]+$/),
  distort: flag(true),
  flaw: word("none", /^[\w-]+$/),
  activation: word("relu", /^\w+$/),
  optimizer: word("adamw", /^(adamw|sgd)$/),
  schedule: word("one-cycle", /^(one-cycle|constant)$/),
  weight_decay: amount(0.3),
  seed: whole(0),
};

/** @typedef {import("./address.js").ValueOf<typeof SETTINGS>} Settings */

export const SETTING_NAMES = /** @type {(keyof Settings)[]} */ (Object.keys(SETTINGS));
const USUAL = /** @type {Settings} */ (
  Object.fromEntries(SETTING_NAMES.map((name) => [name, SETTINGS[name].usual]))
);

/** @type {[name: string, changes: Partial<Settings>, lesson: string][]} */
const ALL = [
  [
    "Default",
    {},
    "Plenty of pictures and steady steps. Watch the weights turn from noise into strokes.",
  ],
  [
    "Too little data",
    { pictures: 100, distort: false, weight_decay: 0 },
    "It learns 100 pictures by heart, and does far worse on new ones. That gap is called overfitting.",
  ],
  [
    "Too high a rate",
    { rate: 0.3 },
    "The learning rate is the size of each step. These steps overshoot, and knock most neurons out for good.",
  ],
  [
    "No hidden layer",
    { network: "linear", distort: false },
    "One template for each class cannot cover every way of writing it, however long it trains.",
  ],
  [
    "Never saw a 7",
    { flaw: "missing-class" },
    "It has an output for 7, but is never shown one. It reads the rest well, and never says 7.",
  ],
  [
    "Wrong labels",
    { flaw: "wrong-labels", pictures: 1000, distort: false },
    "Half of the labels are drawn at random. First it finds the real digits. Then it learns the lies by heart, and gets worse.",
  ],
  [
    "One kind of hand",
    { flaw: "one-slant", distort: false },
    "It learns only from writing that leans to the right. It reads those hands well, and fails other people far more often.",
  ],
];
export const PRESETS = ALL.map(([name, changes, lesson]) => ({
  name,
  settings: { ...USUAL, ...changes },
  lesson,
}));

/** @param {Settings} settings @returns {Plan} */
export function planFrom(settings) {
  const plan = Object.fromEntries(SETTING_NAMES.map((name) => [name, settings[name]]));
  const hidden = (settings.network === "mlp" ? settings.hidden : USUAL.hidden).match(/\d+/g) ?? [];
  return { ...plan, hidden: hidden.map(Number) };
}

/** The settings in which two plans differ. @param {Plan} a @param {Plan} b */
export const differences = (a, b) => SETTING_NAMES.filter((name) => `${a[name]}` !== `${b[name]}`);

/** @param {Plan} plan */
export const presetOf = (plan) =>
  PRESETS.find(({ settings }) => !differences(planFrom(settings), plan).length);

/** A preset's name, or else how the plan differs from the default. @param {Plan} plan */
export function titleOf(plan) {
  const unusual = differences(plan, planFrom(USUAL)).map(
    (name) => `${name.replace("_", " ")} ${plan[name]}`,
  );
  return presetOf(plan)?.name ?? unusual.join(", ");
}
