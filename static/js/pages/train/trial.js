// A pad for trying a model that has just learned someone's symbols.

import { oneAtATime, predict } from "../../api.js";
import { rasterize } from "../../lib/raster.js";
import { Bars } from "../../views/bars.js";
import { announce, find, onClick } from "../../views/dom.js";
import { Pad } from "../../views/pad.js";

/** @returns {(model: string, labels: string[]) => void} Shows the pad for a new model. */
export function offerTrial() {
  let [model, label] = ["", ""];
  let bars = new Bars(find("#trial-bars"), []);

  const ask = oneAtATime(async () => {
    const reading = await predict(() => ({ model, pixels: Array.from(rasterize(pad.strokes)) }));
    label = reading.label ?? "";
    bars.show(label && pad.strokes.length ? reading.probabilities : null);
  });
  const pad = new Pad(find("#trial-pad"), { onInk: ask, onLift: () => announce(label) });

  function clear() {
    pad.replace([]);
    bars.show(null);
  }
  onClick("#clear-trial", clear);

  return (name, labels) => {
    model = name;
    bars = new Bars(find("#trial-bars"), labels);
    clear();
    find("#trial").hidden = false;
    find("#trial").scrollIntoView({ block: "nearest" });
  };
}
