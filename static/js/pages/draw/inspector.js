// Three tabs of the inspector: one neuron, the evidence, and other models' opinions.

/** @import { Exhibit, Panel } from "./exhibit.js" */
import { topExamples } from "../../api.js";
import { cellsPerUnit, ranking } from "../../lib/arrays.js";
import { AS_DRAWN } from "../../lib/raster.js";
import { CompareView } from "../../views/compare.js";
import { find, onClick } from "../../views/dom.js";
import { NeuronView } from "../../views/neuron.js";
import { WhyView } from "../../views/why.js";
import { follow } from "../follow.js";
import { ownTitle } from "../picker.js";
import { includes, modelOf, unitOf } from "./state.js";

const SLIDING_TIME = 9000; // milliseconds for a whole map
const SLOWEST_CELL = 140;

/** @param {Exhibit} exhibit @returns {Panel} */
export function neuronPanel(exhibit) {
  const { state, alterations } = exhibit;
  const view = new NeuronView(
    (neuron) => exhibit.choose(neuron),
    (cell) => state.set({ cell }),
  );

  /** @param {Parameters<NeuronView["showTopExamples"]>[1]} pictures */
  const showPictures = (pictures) =>
    state.value.about && view.showTopExamples(state.value.about, pictures, exhibit.openSample);
  const refresh = follow({
    question() {
      const { model, changes, neuron, show, sliding } = state.value;
      return neuron && modelOf(state.value) && (show ?? "neuron") === "neuron" && !sliding
        ? { model, changes, neuron }
        : null;
    },
    ask: (question, options) =>
      topExamples(question, question.neuron, {
        ...options,
        onProgress: () => showPictures("Looking through the test pictures…"),
      }),
    show: (pictures) => showPictures(pictures.length ? pictures : "No test picture wakes it."),
    clear: () => showPictures([]),
    refused: (error) => showPictures(error.message),
    dims: "#favourites",
  });
  state.watch(["about", "neuron", "changes", "show", "sliding"], refresh);

  const unit = () => {
    const { about, neuron } = state.value;
    return about && neuron && unitOf(about, neuron);
  };
  onClick("#switch-off", () => alterations.toggle(unit()));
  const bias = find("#bias", HTMLInputElement);
  bias.addEventListener("input", () => alterations.setWeight(unit(), null, bias.valueAsNumber));
  offerSliding(exhibit);

  return {
    show({ question, reading }, network) {
      const { cell, sliding } = state.value;
      const isOff = Boolean(
        question.neuron && includes(question.off ?? [], unitOf(network.model, question.neuron)),
      );
      view.show(network, reading, { isOff, cell, isSliding: sliding });
    },
  };
}

/** Each place's sum is the server's, so on a slow line the filter takes longer strides. @param {Exhibit} exhibit */
function offerSliding({ state }) {
  let [start, isWaiting] = [0, false];

  function advance() {
    const { about, neuron, sliding, shown } = state.value;
    isWaiting = sliding && Boolean(about && neuron);
    if (!isWaiting || !about || !neuron) return;
    requestAnimationFrame(advance);
    if (shown?.question.neuron?.index !== neuron.index) return;
    const cells = cellsPerUnit(about.layers[neuron.layer].shape);
    const due = Math.floor(
      (performance.now() - start) / Math.min(SLOWEST_CELL, SLIDING_TIME / cells),
    );
    const index = neuron.index - (neuron.index % cells) + Math.min(due, cells - 1);
    if (index !== neuron.index) state.set({ neuron: { ...neuron, index } });
    else if (due >= cells) {
      // It comes to rest where it found most.
      const first = index + 1 - cells;
      const map = shown.reading?.layers[neuron.layer].activations.slice(first, index + 1) ?? [0];
      state.set({ sliding: false, neuron: { ...neuron, index: first + ranking(map)[0] } });
    }
  }

  onClick("#slide", () => {
    start = performance.now();
    find("#neuron .equation").scrollIntoView({ block: "nearest" });
    state.set({ sliding: !state.value.sliding });
    if (!isWaiting) advance();
  });
}

/** @param {Exhibit} exhibit @returns {Panel} */
export function whyPanel({ state, work }) {
  /** @type {WhyView | undefined} */
  let view;
  state.watch(["about"], () => {
    const { about } = state.value;
    if (about) view = new WhyView(about, (against) => state.set({ against }));
  });
  state.watch(["show"], () => work.pad.tint(null, AS_DRAWN));
  const lastLayer = () => (state.value.about?.layers.length ?? 0) - 1;
  return {
    ask: () => ({ why: { against: state.value.against } }),
    takes({ layer, index }) {
      if (layer === lastLayer()) state.set({ against: index });
      return layer === lastLayer();
    },
    show({ reading, subject, question }) {
      const why = reading?.label == null ? null : reading.why;
      view?.show(
        why,
        (question.off ?? []).filter(([layer]) => layer === lastLayer()).map(([, unit]) => unit),
      );
      work.pad.tint(
        (why && subject.placement && view?.tint) || null,
        subject.placement ?? AS_DRAWN,
      );
    },
  };
}

/** @returns {Panel} */
export function comparePanel() {
  const view = new CompareView();
  return {
    ask: () => ({ compare: true }),
    show({ reading, question }) {
      const isAltered = question.off?.length || question.changes?.length;
      view.show(
        reading?.compare,
        ({ model, title }) =>
          `${ownTitle(model) ?? title}${isAltered && model === question.model ? ", altered" : ""}`,
      );
    },
  };
}
