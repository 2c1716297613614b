// The settings form, and the presets that fill it in. Each preset teaches one thing.

import { button, find, setText } from "../../views/dom.js";

const USUAL = { network: "mlp", hidden: "64, 32", rate: "0.005", pictures: "9000", distort: true };
const PRESETS = [
  {
    name: "Default",
    lesson: "Plenty of pictures and steady steps. Watch the weights turn from noise into strokes.",
    settings: USUAL,
  },
  {
    name: "Too little data",
    lesson:
      "It learns 100 pictures by heart, and does far worse on new ones. That gap is called overfitting.",
    settings: { ...USUAL, pictures: "100", distort: false },
  },
  {
    name: "Too high a rate",
    lesson:
      "The learning rate is the size of each step. These steps overshoot, and knock most neurons out for good.",
    settings: { ...USUAL, rate: "0.3" },
  },
  {
    name: "No hidden layer",
    lesson:
      "One template for each class cannot cover every way of writing it, however long it trains.",
    settings: { ...USUAL, network: "linear", distort: false },
  },
];

/** @param {(plan: object) => void} onTrain */
export function offerPresets(onTrain) {
  const form = find("#plan", HTMLFormElement);
  const input = (/** @type {string} */ name) => find(`[name=${name}]`, HTMLInputElement, form);
  const select = (/** @type {string} */ name) => find(`[name=${name}]`, HTMLSelectElement, form);

  /** @param {number} chosen -1 for none. */
  function mark(chosen) {
    for (const [i, chip] of chips.entries()) chip.setAttribute("aria-pressed", `${i === chosen}`);
    setText(
      "#preset-lesson",
      PRESETS[chosen]?.lesson ?? "Your own settings. The last run stays on the chart, to compare.",
    );
    input("hidden").disabled = select("network").value !== "mlp";
  }

  /** @param {number} chosen */
  function apply(chosen) {
    const { hidden, distort, ...choices } = PRESETS[chosen].settings;
    for (const [name, value] of Object.entries(choices)) select(name).value = value;
    [input("hidden").value, input("distort").checked] = [hidden, distort];
    mark(chosen);
  }

  const chips = PRESETS.map(({ name }, i) => button({ class: "chip" }, () => apply(i), name));
  find("#presets").append(...chips);
  apply(0);
  form.addEventListener("input", () => mark(-1));
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    onTrain({
      network: select("network").value,
      hidden: input("hidden").disabled
        ? undefined
        : input("hidden").value.match(/\d+/g)?.map(Number),
      rate: Number(select("rate").value),
      pictures: Number(select("pictures").value),
      data: select("data").value,
      distort: input("distort").checked,
    });
  });
}
