// The panel under the network: one neuron, the evidence, and the three models' opinions.

/** @import { Neuron } from "../../lib/types.js" */
/** @import { NetworkView } from "../../views/network.js" */
/** @import { Pad } from "../../views/pad.js" */
/** @import { Shown, State } from "./state.js" */
import { favourites, oneAtATime } from "../../api.js";
import { AS_DRAWN } from "../../lib/raster.js";
import { CompareView } from "../../views/compare.js";
import { find, onClick } from "../../views/dom.js";
import { NeuronView, unitOf } from "../../views/neuron.js";
import { Tabs } from "../../views/tabs.js";
import { WhyView } from "../../views/why.js";

export class Inspector {
  #neuron = new NeuronView((neuron) => this.choose(neuron));
  #compare = new CompareView();
  /** @type {WhyView | undefined} */
  #why;

  /** @param {State} state @param {Pad} pad @param {(index: number) => void} openSample */
  constructor(state, pad, openSample) {
    this.state = state;
    this.pad = pad;
    this.tabs = new Tabs(find("#inspector [role=tablist]"), (tab) => this.open({ tab }));
    state.watch(["tab"], () => this.tabs.select(state.tab));
    state.watch(["model"], () => {
      this.#why = new WhyView(state.model, (against) => state.set({ against }));
    });

    const loadFavourites = oneAtATime(async () => {
      const { model, neuron } = state;
      if (!neuron) return;
      this.#neuron.showFavourites(model, "Looking…", openSample);
      const found = await favourites(model.name, neuron).catch(
        () => "This model has no test pictures here.",
      );
      this.#neuron.showFavourites(
        model,
        found.length ? found : "No test picture wakes it.",
        openSample,
      );
    });
    state.watch(["neuron"], loadFavourites);

    onClick("#close-inspector", () => {
      document.body.classList.remove("inspecting");
      state.set({ neuron: null, tab: "neuron" });
    });
    onClick("#switch-off", () => {
      if (state.neuron) state.toggle(unitOf(state.model, state.neuron));
    });
  }

  /** On a phone the inspector is a sheet, which leaves the pad in view. @param {Partial<State>} changes */
  open(changes) {
    document.body.classList.add("inspecting");
    if (getComputedStyle(find("#inspector")).position === "fixed") scrollTo(0, 0);
    this.state.set(changes);
  }

  /** @param {Neuron} neuron */
  choose(neuron) {
    const { tab, model } = this.state;
    if (tab === "why" && neuron.layer === model.layers.length - 1)
      this.open({ against: neuron.index });
    else this.open({ neuron, tab: "neuron" });
  }

  /** @param {NetworkView} network @param {Shown} shown */
  show(network, { reading, placement }) {
    const { tab, takesDrawings, model, neuron } = this.state;
    const isOff = neuron !== null && this.state.isOff(unitOf(model, neuron));
    const why = tab === "why" && reading?.label != null ? reading.why : undefined;
    if (tab === "neuron") this.#neuron.show(network, reading, isOff);
    if (tab === "why") this.#why?.show(why);
    if (tab === "compare") this.#compare.show(reading?.compare, takesDrawings);
    this.pad.tint((why && placement && this.#why?.tint) ?? null, placement ?? AS_DRAWN);
  }
}
