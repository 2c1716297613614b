// One step of learning in four beats: the guess, the loss, the blame and the nudge.

/** @import { LessonStep, Model, Prediction, WeightStep } from "../lib/wire.js" */
import { peak } from "../lib/arrays.js";
import { count, decimal, figures, neuronName, percent, signed } from "../lib/format.js";
import { Cells } from "./cells.js";
import { axisUpTo, Chart } from "./chart.js";
import { find, make, reveal, setText } from "./dom.js";

const MOST_COLUMNS = 10;

/** @param {number} value */
const inFull = (value) => value.toLocaleString("en", { maximumSignificantDigits: 2 });

/** @param {number} chance */
function odds(chance) {
  if (chance >= 0.01) return percent(chance);
  return chance > 1e-12 ? `1 chance in ${inFull(1 / chance)}` : "next to no chance";
}

export class LessonView {
  /** @param {(input: number) => void} onWeight @param {(value: number) => void} onDrag */
  constructor(onWeight, onDrag) {
    this.grids = ["before", "change", "after"].map(
      (name) => new Cells(`#nudge-${name}`, { onChoose: onWeight }),
    );
    this.curve = new Chart(find("#weight-curve", SVGSVGElement), (value) =>
      onDrag(Number(value.toFixed(2))),
    );
    this.slider = find("#weight-value", HTMLInputElement);
    this.slider.addEventListener("input", () => onDrag(this.slider.valueAsNumber));
  }

  /** @param {Model} model @param {Prediction} reading @param {LessonStep} lesson @param {number} beat @param {number} rate */
  show(model, reading, lesson, beat, rate) {
    const label = lesson.target.indexOf(1);
    const [name, chance] = [`“${model.labels[label]}”`, percent(reading.probabilities[label])];
    if (beat === 1) {
      const sure = percent(Math.max(...reading.probabilities));
      setText("#guess", `It says “${reading.label}”, and is ${sure} sure.`);
      setText(
        "#guess-verdict",
        reading.label === model.labels[label]
          ? "That is what you told it."
          : `You say ${name}, to which it gave ${chance}.`,
      );
    }
    if (beat === 2) {
      showLoss(model, reading, lesson);
      setText("#loss", decimal(lesson.loss));
      setText(
        "#loss-sum",
        `It gave ${name} ${odds(reading.probabilities[label])}. The smaller that chance, the bigger the loss.`,
      );
    }
    if (beat === 3) {
      const layer = model.layers.length > 1 ? 0 : null;
      const silent =
        layer === null
          ? 0
          : reading.layers[layer].activations.filter((each, i) => !each && !lesson.blame[layer][i])
              .length;
      setText(
        "#blameless",
        silent
          ? `${count(silent)} of the ${count(lesson.blame[0].length)} neurons in layer 1 were silent. They had no part in the answer, so they get no blame.`
          : "",
      );
    }
    if (beat === 4) this.#showNudge(model, lesson, rate);
  }

  /** @param {Model} model @param {LessonStep} lesson @param {number} rate */
  #showNudge(model, { nudge, loss }, rate) {
    const { shape, before, change, after, weight } = nudge;
    const [most, largest] = [peak(before), Math.max(...change.map(Math.abs))];
    this.grids[0].paintSigned(before, shape, most);
    this.grids[1].paintSigned(change, shape, Math.max(largest, 1e-7));
    this.grids[2].paintSigned(after, shape, most);
    for (const grid of this.grids) grid.mark(weight?.input ?? null);
    setText("#nudge-name", neuronName(model, nudge).replace(/, row.*/, ""));
    setText("#change-size", largest > 1e-7 ? `up to ${inFull(largest)}` : "none to speak of");
    reveal("#weight-step", Boolean(weight));
    reveal("#rate-step", !weight);
    if (weight) this.#showWeight(weight, loss, rate);
  }

  /** @param {WeightStep} weight @param {number} loss @param {number} rate */
  #showWeight({ old, activation, blame, gradient, curve, new: next }, loss, rate) {
    const number = (/** @type {number} */ value) =>
      value < 0 ? `(${figures(value)})` : figures(value);
    const factors = activation === null || blame === null ? [gradient] : [activation, blame];
    const slope = factors.length > 1 ? "input × error" : "(input × error, summed over its map)";
    const remark = activation === 0 ? ". With no input, it stays." : "";
    setText("#weight-rule", `new = old − rate × ${slope}${remark}`);
    setText(
      "#weight-sum",
      `${decimal(next, 4)} = ${decimal(old, 4)} − ${[rate, ...factors].map(number).join(" × ")}`,
    );
    const [min, max] = [curve[0][0], curve[curve.length - 1][0]];
    const y = axisUpTo(Math.max(loss, ...curve.map((point) => point[1])));
    // The tangent stops short of the chart's edges, where it would be bent.
    const room = (/** @type {number} */ side) => {
      const rise = side * gradient;
      return (
        side *
        Math.min(
          max / 3,
          side > 0 ? max - old : old - min,
          Math.abs((rise > 0 ? y.max - loss : loss) / (rise || 1e-9)),
        )
      );
    };
    this.curve.draw({
      x: { min, max, ticks: [min, 0, max].map((each) => [each, decimal(each, 0)]) },
      y,
      lines: [
        { points: curve, kind: "held-out" },
        {
          points: [room(-1), room(1)].map((step) => [old + step, loss + step * gradient]),
          kind: "tangent",
        },
      ],
      dots: [{ at: [old, loss], kind: "handle", size: 0.45 }],
    });
    Object.assign(this.slider, { min, max });
    if (document.activeElement !== this.slider) this.slider.valueAsNumber = old;
  }
}

/** @param {Model} model @param {Prediction} reading @param {LessonStep} lesson */
function showLoss({ labels }, { probabilities }, { target, blame }) {
  const errors = blame[blame.length - 1];
  // Of very many classes, those with the largest errors.
  const largest = [...labels.keys()].sort(
    (a, b) => target[b] - target[a] || Math.abs(errors[b]) - Math.abs(errors[a]),
  );
  const shown = largest.slice(0, MOST_COLUMNS).sort((a, b) => a - b);
  /** @param {string} name @param {number[]} values @param {(value: number) => string} words @param {(value: number) => string} kind */
  const row = (name, values, words, kind) => {
    const cells = shown.map((index) => {
      const bar = make("i", { class: kind(values[index]) });
      bar.style.setProperty("--share", `${Math.abs(values[index])}`);
      return make(
        "td",
        {},
        make("span", { class: "track" }, bar),
        Math.abs(values[index]) < 0.005 ? "0" : words(values[index]),
      );
    });
    return make("tr", {}, make("th", { scope: "row" }, name), ...cells);
  };
  const heads = shown.map((index) => make("th", { scope: "col" }, make("span", {}, labels[index])));
  find("#loss-table").classList.toggle(
    "words",
    labels.some((each) => each.length > 2),
  );
  find("#loss-table").replaceChildren(
    make("tr", {}, make("td"), ...heads),
    row("label", target, String, () => "target"),
    row(
      "− guess",
      probabilities,
      (value) => decimal(value),
      () => "",
    ),
    row(
      "= the gap",
      errors.map((each) => -each),
      signed,
      (value) => (value > 0 ? "for" : "against"),
    ),
  );
}
