// Why this answer and not another: each pixel's evidence, and the sum that it makes.

/** @import { Model, Why } from "../lib/wire.js" */
import { peak, sum } from "../lib/arrays.js";
import { signed } from "../lib/format.js";
import { chips, find, make, setText } from "./dom.js";
import { paintValues, theme } from "./paint.js";

export class WhyView {
  /** The evidence in colours for the pad's ink. */
  tint = make("canvas");
  picture = find("#why-picture", HTMLCanvasElement);

  /** @param {Model} model @param {(index: number) => void} onChoose */
  constructor(model, onChoose) {
    this.model = model;
    this.mark = chips(find("#rivals"), model.labels, onChoose);
  }

  /** @param {Why | null | undefined} why @param {number[]} off Outputs. */
  show(why, off) {
    find("#why-invitation").hidden = Boolean(why);
    find("#why").hidden = !why;
    if (!why) return;

    const [channels, rows, columns] = this.model.input.shape;
    const perPixel = Array.from({ length: rows * columns }, (_, i) =>
      sum(why.evidence.slice(i * channels, (i + 1) * channels)),
    );
    const most = 0.6 * peak(perPixel); // one extreme pixel should not wash out the rest
    paintValues(this.picture, perPixel, [1, rows, columns], theme.signed, -most, most);
    paintValues(this.tint, perPixel, [1, rows, columns], theme.signedInk, -most / 2, most / 2);

    const [answer, rival] = [why.for, why.against].map((index) => `“${this.model.labels[index]}”`);
    const cents = (/** @type {number} */ value) => Number(value.toFixed(2));
    const favour = cents(sum(perPixel.filter((value) => value > 0)));
    const against = cents(sum(perPixel.filter((value) => value < 0)));
    setText("#why-question", `Why ${answer} and not ${rival}?`);
    setText("#why-for-name", `red, for ${answer}`);
    setText("#why-against-name", `blue, for ${rival}`);
    setText("#why-lead-name", `= the lead of ${answer}`);
    setText("#why-for", signed(favour));
    setText("#why-against", signed(against));
    setText("#why-bias", signed(why.bias));
    setText("#why-lead", signed(favour + against + cents(why.bias)));
    this.mark(why.against).forEach((chip, index) => {
      chip.disabled = index === why.for || off.includes(index);
    });
  }
}
