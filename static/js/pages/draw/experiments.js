// Altering the network for this learner alone: neurons off, and no rescaling or centring.

/** @import { State } from "./state.js" */
import { accuracy, oneAtATime } from "../../api.js";
import { count, neuronName, share } from "../../lib/format.js";
import { button, find, onClick, setText } from "../../views/dom.js";

/** @param {State} state */
export function offerExperiments(state) {
  for (const name of /** @type {const} */ (["fitting", "paths"])) {
    const box = find(`#use-${name}`, HTMLInputElement);
    box.addEventListener("change", () => state.set({ [name]: box.checked }));
    state.watch([name], () => {
      box.checked = state[name];
    });
  }
  state.watch(["model"], () => {
    find("#use-fitting", HTMLInputElement).disabled = !state.takesDrawings;
  });
  onClick("#restore", () => state.set({ off: [], fitting: true }));
  onClick("#switch-off-some", () => {
    const units = [...Array(state.model.layers[0].shape[0]).keys()];
    const on = units.filter((unit) => !state.isOff([0, unit]));
    const off = [...state.off];
    for (let left = Math.ceil(units.length / 8); left && on.length; left--) {
      off.push([0, on.splice(Math.floor(Math.random() * on.length), 1)[0]]);
    }
    state.set({ off });
  });

  /** @param {string} text */
  function showAccuracy(text) {
    for (const element of document.querySelectorAll(".altered-accuracy")) setText(element, text);
  }
  const measure = oneAtATime(async () => {
    const { model, off } = state;
    showAccuracy(off.length ? "Measuring the accuracy…" : "");
    if (!off.length) return;
    const text = await accuracy(model.name, off).then(
      (result) =>
        `Accuracy on ${count(result.count)} test pictures: ${share(result.before, 2)} → ${share(result.after, 2)}`,
      () => "This model has no test pictures here.",
    );
    if (off === state.off) showAccuracy(text);
  });

  state.watch(["off"], () => {
    const { model, off } = state;
    const chips = off.map((unit) => {
      const [layer, index] = unit;
      const name =
        model.layers[layer].shape.length > 1
          ? `Layer ${layer + 1}, map ${index + 1}`
          : neuronName(model, { layer, index });
      const switchOn = () => state.toggle(unit);
      return button({ class: "chip", "aria-label": `Switch on ${name}` }, switchOn, `${name} ✕`);
    });
    find("#switched-off").replaceChildren(...chips);
    measure();
  });
  state.watch(["off", "fitting"], () => {
    const changes = [
      state.off.length && `${state.off.length} switched off`,
      !state.fitting && "no centring",
    ];
    find("#altered").hidden = !state.isAltered;
    setText("#alterations", changes.filter(Boolean).join(", "));
  });
}
