// A pad for trying a model that has just learned someone's symbols.

import { oneAtATime, predict } from "../../api.js";
import { rasterize } from "../../lib/raster.js";
import { Bars } from "../../views/bars.js";
import { announce, find, onClick } from "../../views/dom.js";
import { Pad } from "../../views/pad.js";

/** @returns {(model: string, labels: string[]) => void} Shows the pad for a new model. */
export function offerTrial() {
  let [model, hasLifted] = ["", false];
  let bars = new Bars(find("#trial-bars"), []);

  const ask = oneAtATime(async () => {
    const speaks = hasLifted;
    const reading = await predict(() => ({ model, pixels: Array.from(rasterize(pad.strokes)) }));
    if (reading.label === null || !pad.strokes.length) return;
    bars.show(reading.probabilities);
    if (speaks) announce(reading.label);
  });
  /** @param {boolean} lifted */
  const askWhen = (lifted) => () => {
    hasLifted = lifted;
    ask();
  };
  const pad = new Pad(find("#trial-pad"), { onInk: askWhen(false), onLift: askWhen(true) });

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
