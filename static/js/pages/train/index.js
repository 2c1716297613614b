// The Train page: starts a run, and follows it.

/** @import { Start } from "../../lib/types.js" */
import "../shell.js";
import { train, weightsUrl } from "../../api.js";
import { writeAddress } from "../../lib/address.js";
import { count, share } from "../../lib/format.js";
import { find, onClick, setText } from "../../views/dom.js";
import { Monitor } from "../../views/monitor.js";
import { Tabs } from "../../views/tabs.js";
import { offerPresets } from "./presets.js";
import { offerSymbols } from "./symbols.js";
import { offerTrial } from "./trial.js";

const LOST = "The connection to the server was lost, which ends the run.";

const monitor = new Monitor();
const showTrial = offerTrial();
let running = new AbortController();

const tabs = new Tabs(find("#controls [role=tablist]"), (name) => tabs.select(name));
if (location.hash === "#symbols") tabs.select("symbols");
offerPresets(run);
offerSymbols(run);
onClick("#stop", () => running.abort());
addEventListener("pagehide", () => running.abort());
if (history.state?.model) {
  // Coming back from Draw or Evaluate must not lose the way to the model.
  setText("#status", "Your last model is below.");
  showResult(history.state);
}

/** @param {object} plan */
async function run(plan) {
  running.abort();
  running = new AbortController();
  const { signal } = running;
  [find("#result").hidden, find("#trial").hidden, find("#stop").hidden] = [true, true, false];
  setText("#status", "Starting…");
  find("#monitor").scrollIntoView({ block: "nearest" });
  const outcome = await follow(plan, signal).catch((error) => {
    // fetch reports a broken connection as a TypeError.
    return signal.aborted
      ? "Stopped, so no model was kept."
      : error instanceof TypeError
        ? LOST
        : error.message;
  });
  if (signal !== running.signal) return;
  setText("#status", outcome);
  find("#stop").hidden = true;
  monitor.end();
}

/** @param {object} plan @param {AbortSignal} signal @returns {Promise<string>} How it ended. */
async function follow(plan, signal) {
  /** @type {Start | undefined} */
  let start;
  for await (const event of train(plan, signal)) {
    if (event.type === "waiting") {
      setText("#status", `Others are training. You are number ${event.place} in the queue.`);
    } else if (event.type === "start") {
      start = event;
      monitor.begin(event);
      setText("#status", `Learning from ${count(event.counts.training)} pictures…`);
    } else if (event.type === "frame") {
      monitor.add(event);
    } else if (event.type === "failed") {
      return event.message;
    } else if (start) {
      const result = { model: event.model, symbols: "symbols" in plan ? start.labels : null };
      history.replaceState(result, "");
      showResult(result);
      const accuracy = share(monitor.frames[monitor.frames.length - 1].held_out);
      return `Done: ${accuracy} right on ${count(start.counts.held_out)} held-out pictures.`;
    }
  }
  return LOST;
}

/** @param {{ model: string, symbols: string[] | null }} result */
function showResult({ model, symbols }) {
  find("#open-draw", HTMLAnchorElement).href = writeAddress({ model });
  find("#open-evaluate", HTMLAnchorElement).href = `evaluate?model=${model}`;
  find("#download", HTMLAnchorElement).href = weightsUrl(model);
  find("#kept-drawings").hidden = !symbols;
  find("#result").hidden = false;
  if (symbols) showTrial(model, symbols);
}
