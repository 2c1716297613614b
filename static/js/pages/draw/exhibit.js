// The exhibit: the pad, the network and the inspector. The Draw page and the course both show it.

/** @import { Neuron } from "../../lib/types.js" */
/** @import { Model, PredictQuestion } from "../../lib/wire.js" */
/** @import { Shown, State, Value } from "./state.js" */
/** @import { Subject } from "./subject.js" */
import "../shell.js";
import { size } from "../../lib/arrays.js";
import { EXHIBIT } from "../../lib/fields.js";
import { Store } from "../../lib/store.js";
import { inTab } from "../../storage.js";
import { find, onClick } from "../../views/dom.js";
import { NetworkView } from "../../views/network.js";
import { toast } from "../../views/notices.js";
import { onThemeChange } from "../../views/paint.js";
import { Tabs } from "../../views/tabs.js";
import { DEFAULT_MODEL, offerModels } from "../picker.js";
import { keepInAddress, valueInAddress } from "../place.js";
import { Alterations } from "./experiments.js";
import { comparePanel, neuronPanel, whyPanel } from "./inspector.js";
import { keepLive } from "./live.js";
import { offerSamples } from "./samples.js";
import { NO_FACTS, OF_ONE_MODEL } from "./state.js";
import { offerUploads } from "./uploads.js";
import { Work } from "./work.js";

/**
 * One tab of the inspector.
 * @typedef {object} Panel
 * @property {(subject: Subject) => Partial<PredictQuestion>} [ask] What it adds to the question.
 * @property {(shown: Shown) => { chosen?: Neuron, blame?: number[][] }} [marks] On the network.
 * @property {(shown: Shown, network: NetworkView) => void} [show]
 * @property {(neuron: Neuron) => boolean} [takes] Whether it has its own use for a tapped neuron.
 */

/** These are fetched only when they are opened. @type {Record<string, () => Promise<{ default: (exhibit: Exhibit) => Panel }>>} */
const LABS = {
  teach: () => import("./teach.js"),
  map: () => import("./map.js"),
  fool: () => import("./fool.js"),
  paint: () => import("./paint.js"),
};

export class Exhibit {
  /** @type {NetworkView | null} */
  network = null;
  /** @type {Record<string, Panel>} */
  #panels = {};
  /** Told of each test picture that the learner steps to. @type {(index: number, pixels: string) => void} */
  onStep = () => {};
  refresh = () => {};

  /** @param {string} [start] The address to start from, if the page's says nothing. */
  constructor(start) {
    const value = valueInAddress(EXHIBIT, start);
    /** @type {State} */
    this.state = new Store({ ...value, model: value.model || DEFAULT_MODEL, ...NO_FACTS });
    const { state } = this;
    this.work = new Work(state);
    this.alterations = new Alterations(state);
    this.openSample = offerSamples(this);
    offerUploads(this);
    this.#panels = { neuron: neuronPanel(this), why: whyPanel(this), compare: comparePanel() };
    this.#offerTabs();
    if (this.#isSheet()) {
      history.scrollRestoration = "manual";
      this.#bringIntoView();
    }
    this.refresh = keepLive(this);
    offerModels(
      state,
      (model) => this.pick(model),
      (about) => this.#adopt(about),
    );
    keepInAddress(state, EXHIBIT, (linked) =>
      this.work.replace({ ...linked, ...this.#fitting(linked) }),
    );
    onThemeChange(() => this.network?.setWeights(this.network.model.first_layer));
  }

  /** The one that is open. */
  panel() {
    return /** @type {Panel | undefined} */ (this.#panels[this.state.value.show ?? "neuron"]);
  }

  /** Each model's alterations wait for the learner's return. @param {string} model @param {Partial<Value>} more */
  pick(model, more = {}) {
    const { value } = this.state;
    inTab.remember(`altered.${value.model}`, { changes: value.changes, off: value.off });
    const altered = inTab.recall(`altered.${model}`) ?? { changes: [], off: [] };
    this.state.set({ ...OF_ONE_MODEL, ...altered, model, ...more });
  }

  /** @param {Neuron} neuron */
  choose(neuron) {
    if (this.panel()?.takes?.(neuron)) return;
    this.state.set({ neuron, cell: null, show: null, sliding: false });
    this.#bringIntoView();
  }

  /** @param {Model} about */
  #adopt(about) {
    const { value } = this.state;
    this.network?.remove();
    this.network = new NetworkView(about, (neuron) => this.choose(neuron));
    // A test picture's number means nothing among another model's pictures.
    const isOtherSet = value.about && `${value.about.labels}` !== `${about.labels}`;
    const needsPicture = about.input.kind !== "drawing" && !value.picture && value.rank === null;
    const digit = (isOtherSet ? null : value.digit) ?? (needsPicture ? 0 : null);
    this.state.set({ about, digit, shown: null, ...this.#fitting({ ...value, about }) });
    if (!this.state.value.shown)
      this.network.show(Array(size(about.input.shape)).fill(0), null, { chosen: null, off: [] });
  }

  /** Drops whatever a link names that the model does not have. @param {Partial<Value>} value @returns {Partial<Value>} */
  #fitting({
    neuron,
    off = [],
    against,
    label,
    target,
    depth = 0,
    about = this.state.value.about,
  }) {
    if (!about) return {};
    const { layers, labels } = about;
    const hasNeuron = !neuron || neuron.index < size(layers[neuron.layer]?.shape ?? [0]);
    const known = off.filter(([layer, unit]) => unit < layers[layer]?.shape[0]);
    if (!hasNeuron || known.length < off.length) {
      toast("That link names a neuron that this model does not have.", "problem");
    }
    const ifClass = (/** @type {number | null | undefined} */ index) =>
      index != null && index < labels.length ? index : null;
    return {
      neuron: hasNeuron ? neuron : null,
      off: known.length < off.length ? known : off,
      against: ifClass(against),
      label: ifClass(label),
      target: ifClass(target),
      depth: Math.min(depth, layers.length),
    };
  }

  #offerTabs() {
    const { state } = this;
    const open = (/** @type {string} */ show) => {
      state.set({ show, sliding: false });
      this.#bringIntoView();
    };
    const tabs = new Tabs(find("#inspector [role=tablist]"), open);
    for (const each of document.querySelectorAll("[data-opens]")) {
      each.addEventListener("click", () => open(each.getAttribute("data-opens") ?? ""));
    }
    onClick("#close-inspector", () =>
      state.set({ neuron: null, cell: null, show: null, sliding: false }),
    );
    state.watch(["show", "neuron"], () => {
      const { show, neuron } = state.value;
      tabs.select(show ?? "neuron");
      document.body.dataset.show = show ?? "neuron";
      document.body.classList.toggle("inspecting", Boolean(show || neuron));
      document.body.classList.toggle("in-lab", show !== null && show in LABS);
    });
    state.watch(["show"], async () => {
      const { show } = state.value;
      if (!show || !(show in LABS)) return;
      const { default: start } = await LABS[show]().catch(() => {
        throw new Error("That part of the page could not be fetched. Reload to try again.");
      });
      this.#panels[show] ??= start(this);
      this.refresh();
    });
  }

  /** On a phone the inspector is a sheet, which leaves the pad in view. */
  #isSheet() {
    return getComputedStyle(find("#inspector")).position === "fixed";
  }

  #bringIntoView() {
    if (this.#isSheet()) find(".exhibit").scrollIntoView({ block: "start" });
    else find("#inspector").scrollIntoView({ block: "nearest" });
  }
}
