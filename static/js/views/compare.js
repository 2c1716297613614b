// The three digit models' answers, side by side.

/** @import { Opinion } from "../lib/types.js" */
import { percent } from "../lib/format.js";
import { Bars } from "./bars.js";
import { find, setText } from "./dom.js";

export class CompareView {
  #cards = [...document.querySelectorAll("[data-opinion]")].map((card) => ({
    name: card.getAttribute("data-opinion"),
    label: find(".label", HTMLElement, card),
    sure: find(".sure", HTMLElement, card),
    bars: new Bars(find(".bars", HTMLElement, card), [..."0123456789"]),
  }));

  /** @param {Opinion[] | undefined} opinions @param {boolean} takesDrawings */
  show(opinions, takesDrawings) {
    find("#compare-invitation").hidden = takesDrawings;
    find("#opinions").hidden = !takesDrawings;
    for (const { name, label, sure, bars } of this.#cards) {
      const opinion = opinions?.find((each) => each.model === name && each.label !== null);
      setText(label, opinion?.label ?? "");
      setText(sure, opinion ? `${percent(Math.max(...opinion.probabilities))} sure` : "");
      bars.show(opinion?.probabilities ?? null);
    }
  }
}
