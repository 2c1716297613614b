// Several models' answers to one picture, side by side.

/** @import { Opinion } from "../lib/wire.js" */
import { count, percent } from "../lib/format.js";
import { Bars } from "./bars.js";
import { find, make, setText } from "./dom.js";

/** @type {Record<string, string>} */
const KINDS = {
  "digits-linear": "One template for each digit",
  digits: "Two hidden layers",
  "digits-lenet": "Filters that slide",
};

export class CompareView {
  /** @type {{ root: HTMLElement, label: HTMLElement, sure: HTMLElement, bars: Bars }[]} */
  #cards = [];
  #models = "";

  /** @param {Opinion[] | undefined} opinions @param {(opinion: Opinion) => string} titleOf */
  show(opinions, titleOf) {
    const given = opinions?.filter((each) => each.label !== null) ?? [];
    const models = `${opinions?.map(titleOf)}`;
    if (opinions && models !== this.#models) {
      [this.#models, this.#cards] = [models, opinions.map((each) => card(each, titleOf(each)))];
      find("#opinions").replaceChildren(...this.#cards.map(({ root }) => root));
    }
    this.#cards.forEach(({ label, sure, bars }, place) => {
      const opinion = opinions?.[place].label == null ? null : opinions[place];
      setText(label, opinion?.label ?? "");
      setText(sure, opinion ? `${percent(Math.max(...opinion.probabilities))} sure` : "");
      bars.show(opinion?.probabilities ?? null);
    });
    setText("#compare-summary", summary(given));
  }
}

/** @param {Opinion} opinion @param {string} title */
function card({ model, parameters, labels }, title) {
  const [label, sure] = [make("span", { class: "label" }), make("span")];
  const bars = make("div", { class: "bars upright" });
  const kind = [KINDS[model], `${count(parameters)} weights and biases`].filter(Boolean).join(": ");
  const header = make("header", {}, make("h3", {}, title), make("p", {}, kind));
  const root = make(
    "div",
    { class: "opinion" },
    header,
    make("p", { class: "says" }, label, sure),
    bars,
  );
  return { root, label, sure, bars: new Bars(bars, labels) };
}

/** @param {Opinion[]} opinions */
function summary(opinions) {
  const answers = new Set(opinions.map(({ label }) => label));
  if (!opinions.length) return "Draw something, and networks of different kinds will each read it.";
  if (opinions.length === 1)
    return "No other model here reads this kind of picture. Open your own under “More”.";
  return answers.size === 1
    ? "They agree. Draw a slanted or an odd one, and see which goes wrong first."
    : "They disagree. The pixels are the same: only the weights and the wiring differ.";
}
