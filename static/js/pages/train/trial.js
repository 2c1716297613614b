// A pad for trying a model that has just learned someone's symbols.

import { predict } from "../../api.js";
import { rasterize } from "../../lib/raster.js";
import { Bars } from "../../views/bars.js";
import { find, reveal } from "../../views/dom.js";
import { announce } from "../../views/notices.js";
import { follow } from "../follow.js";
import { sidePad } from "../side-pad.js";

/** @returns {(trained: { model: string, labels: string[] } | null) => void} Shows the pad for a model. */
export function offerTrial() {
  let [model, hasLifted] = ["", true];
  let bars = new Bars(find("#trial-bars"), []);
  const { pad } = sidePad("trial-pad", "#clear-trial", (lifted) => {
    hasLifted = lifted;
    refresh();
  });
  const refresh = follow({
    question: () =>
      model && pad.strokes.length
        ? { model, pixels: Array.from(rasterize(pad.strokes)), hasLifted }
        : null,
    ask: ({ model, pixels }, options) => predict({ model, pixels }, options),
    show({ probabilities, label }, question) {
      bars.show(probabilities);
      if (question.hasLifted) announce(label ?? "");
    },
    clear: () => bars.show(null),
    grewInto: (old, now) => old.model === now.model,
    dims: "#trial-bars",
  });

  return (trained) => {
    if (model === (trained?.model ?? "")) return;
    model = trained?.model ?? "";
    bars = new Bars(find("#trial-bars"), trained?.labels ?? []);
    reveal("#trial", Boolean(trained));
    if (trained) find("#trial").scrollIntoView({ block: "nearest" });
    refresh();
  };
}
