// The Train page: starts a run, follows it, and sets it beside others.

/** @import { Run } from "../../lib/types.js" */
/** @import { Model, Plan } from "../../lib/wire.js" */
import "../shell.js";
import { replay, weightsUrl } from "../../api.js";
import { Refusal } from "../../connection.js";
import { flag, list, whole, word } from "../../lib/address.js";
import { differences, planFrom, SETTING_NAMES, SETTINGS, titleOf } from "../../lib/plans.js";
import { Store } from "../../lib/store.js";
import { inTab } from "../../storage.js";
import { find, onClick, reveal, setText } from "../../views/dom.js";
import { Monitor } from "../../views/monitor.js";
import { toast } from "../../views/notices.js";
import { Tabs } from "../../views/tabs.js";
import { follow } from "../follow.js";
import { DEFAULT_MODEL, dropOwnModels, keepOwnModel, offerModels } from "../picker.js";
import { keepInAddress, valueInAddress, withOwnInk } from "../place.js";
import { offerSettings } from "./presets.js";
import { summary, train } from "./runner.js";
import { offerSymbols } from "./symbols.js";
import { offerTrial } from "./trial.js";

const MOST_PINNED = 3;
const FIELDS = {
  model: word(""),
  tab: word("pictures", /^(pictures|symbols)$/),
  ...SETTINGS,
  more: flag(false),
  // The server keeps each run with its model, so a run is known by that model's name.
  run: word(null),
  last: word(null),
  pinned: list((name) => name),
  frame: whole(null),
};

/**
 * @typedef {object} Facts
 * @property {Model | null} about
 * @property {Record<string, Run>} runs
 * @property {{ run: Run | null, status: string, isOver: boolean } | null} live An unfinished run.
 */

/** Also takes `#symbols`. */
function inAddress() {
  const value = valueInAddress(FIELDS);
  return {
    ...value,
    model: value.model || DEFAULT_MODEL,
    ...(location.hash === "#symbols" && { tab: "symbols" }),
  };
}

/** @type {Facts} */
const NO_FACTS = { about: null, runs: {}, live: null };
const state = new Store({ ...inAddress(), ...NO_FACTS });
const monitor = new Monitor((frame) => state.set({ frame }));
const showTrial = offerTrial();
let running = new AbortController();

/** @param {Run} run */
const isOfSymbols = ({ start }) => start.of_symbols;
/** @param {Run} run */
const nameOf = (run) => (isOfSymbols(run) ? run.start.labels.join(", ") : titleOf(run.plan));

/** @param {Plan} plan */
async function start(plan) {
  running.abort();
  running = new AbortController();
  const { signal } = running;
  inTab.remember("training", plan); // so that a reload or Back takes the run up again
  state.set({ live: { run: null, status: "Starting…", isOver: false }, frame: null });
  find("#monitor").scrollIntoView({ block: "nearest" });
  const outcome = await train(plan, signal, (status, run) => {
    if (!signal.aborted) state.set({ live: { run: run ?? null, status, isOver: false } });
  });
  if (signal !== running.signal) return;
  inTab.remember("training", null);
  if (typeof outcome === "string")
    return state.set({
      live: { run: state.value.live?.run ?? null, status: outcome, isOver: true },
    });
  const { run, runs } = state.value;
  const model = outcome.model ?? "";
  keepOwnModel(model, `Mine: ${nameOf(outcome)}`.slice(0, 40));
  state.set({ runs: { ...runs, [model]: outcome }, model, run: model, last: run, live: null });
}

function show() {
  const { runs, live, pinned, frame, tab } = state.value;
  const [finished, last] = [state.value.run, state.value.last].map(
    (name) => runs[name ?? ""] ?? null,
  );
  // A caption must not stand beside another run's result, so that run steps back into grey.
  const isOfSettings =
    finished &&
    (isOfSymbols(finished)
      ? tab === "symbols"
      : tab === "pictures" && !differences(finished.plan, planFrom(state.value)).length);
  const main = live ? live.run : isOfSettings ? finished : null;
  const before = main && main === finished ? last : finished;
  const others = pinned.flatMap((name, i) =>
    runs[name] && runs[name] !== main
      ? [{ run: runs[name], kind: `pinned-${i}`, title: nameOf(runs[name]) }]
      : [],
  );
  if (before && !pinned.includes(before.model ?? ""))
    others.unshift({ run: before, kind: "last", title: `Last run, ${nameOf(before)}` });
  monitor.show(main, others, frame);

  const isRunning = Boolean(live && !live.isOver);
  setText(
    "#status",
    live?.status ??
      (main
        ? summary(main)
        : "Press Train. The network starts from random weights, knowing nothing."),
  );
  reveal("#stop", isRunning);
  reveal("#result", Boolean(finished) && !isRunning);
  const isTried = finished && isOfSymbols(finished) && main === finished;
  showTrial(isTried ? { model: finished.model ?? "", labels: finished.start.labels } : null);
  if (!finished?.model) return;
  const query = `?${new URLSearchParams({ model: finished.model })}`;
  setText(
    "#result-name",
    main === finished ? "Your model" : `Your last model, ${nameOf(finished)}`,
  );
  setText("#pin", pinned.includes(finished.model) ? "Unpin its curve" : "Pin its curve");
  find("#open-draw", HTMLAnchorElement).href = withOwnInk(query).href;
  find("#open-evaluate", HTMLAnchorElement).href = `evaluate${query}`;
  find("#download", HTMLAnchorElement).href = weightsUrl(finished.model);
  reveal("#kept-drawings", isOfSymbols(finished));
}

const refreshRuns = follow({
  question() {
    const { run, last, pinned, runs } = state.value;
    return [run, last, ...pinned].find((name) => name && !runs[name]) ?? null;
  },
  ask: replay,
  show: (run, model) => state.set({ runs: { ...state.value.runs, [model]: { ...run, model } } }),
  refused(error, gone) {
    const hasExpired = error instanceof Refusal && error.message.includes("expired");
    if (!(hasExpired && dropOwnModels(({ name }) => name === gone)))
      toast(error.message, "problem");
    const { run, last, pinned } = state.value;
    state.set({
      run: run === gone ? null : run,
      last: last === gone ? null : last,
      pinned: pinned.filter((name) => name !== gone),
    });
  },
});
state.watch(["run", "last", "pinned", "runs"], refreshRuns);
state.watch([...SETTING_NAMES, "tab"], () => state.value.live?.isOver && state.set({ live: null }));
state.watch([...SETTING_NAMES, "tab", "run", "last", "pinned", "runs", "live", "frame"], show);

const tabs = new Tabs(find("#controls [role=tablist]"), (tab) => state.set({ tab }));
state.watch(["tab"], () => tabs.select(state.value.tab));
const more = find("#more-settings", HTMLDetailsElement);
more.addEventListener("toggle", () => state.set({ more: more.open }));
state.watch(["more"], () => Object.assign(more, { open: state.value.more }));
onClick("#stop", () => running.abort());
onClick("#pin", () => {
  const { run, pinned } = state.value;
  if (run)
    state.set({
      pinned: pinned.includes(run)
        ? pinned.filter((name) => name !== run)
        : [...pinned, run].slice(-MOST_PINNED),
    });
});
find("#other-runs").addEventListener("click", ({ target }) => {
  const kind = target instanceof HTMLButtonElement ? target.value : "";
  if (kind) state.set({ pinned: state.value.pinned.filter((_, i) => `pinned-${i}` !== kind) });
});

offerSettings(state, () => start(planFrom(state.value)));
offerSymbols(start);
offerModels(state, async (model) => {
  state.set({ model });
  // A model that was trained here comes with its run, and that with its settings.
  const run = model.startsWith("visitor-") ? await replay(model).catch(() => null) : null;
  if (!run || model !== state.value.model) return;
  const { symbols: _, hidden, ...settings } = run.plan;
  const shown = isOfSymbols(run)
    ? { tab: "symbols" }
    : { tab: "pictures", ...settings, hidden: hidden?.join(", ") };
  state.set({
    ...shown,
    run: model,
    runs: { ...state.value.runs, [model]: { ...run, model } },
    frame: null,
  });
});
keepInAddress(state, FIELDS, () => state.set(inAddress()));
if (inTab.recall("training")) start(inTab.recall("training"));
