// Altering the network for this learner alone, and what that costs in accuracy.

/** @import { Change, Unit } from "../../lib/types.js" */
/** @import { State } from "./state.js" */
import { accuracy } from "../../api.js";
import { count, neuronName, several, share } from "../../lib/format.js";
import { LIMITS } from "../../lib/limits.js";
import { button, find, onClick, reveal, setText } from "../../views/dom.js";
import { offerUndo, toast } from "../../views/notices.js";
import { afterTheAnswer, follow, PENDING } from "../follow.js";
import { includes, isAltered, isUncentred, modelOf, showsInk } from "./state.js";

/** @param {Change[]} changes */
export const stepsIn = (changes) =>
  changes.reduce((sum, each) => sum + (each.type === "teach" ? each.steps : 0), 0);

export class Alterations {
  /** @type {Change[][]} */
  #past = [];

  /** @param {State} state */
  constructor(state) {
    this.state = state;
    for (const name of /** @type {const} */ (["centre", "paths"])) {
      const box = find(name === "centre" ? "#use-fitting" : "#use-paths", HTMLInputElement);
      box.addEventListener("change", () => state.set({ [name]: box.checked }));
      state.watch([name], () => {
        box.checked = state.value[name];
      });
    }
    onClick("#restore", () => {
      const { model, off, centre, changes } = state.value;
      this.change([]);
      state.set({ off: [], centre: true });
      offerUndo(
        "The network is as it was.",
        () => model === state.value.model && state.set({ off, centre, changes }),
      );
    });
    onClick("#switch-off-some", () => {
      const off = [...state.value.off];
      const units = [...Array(modelOf(state.value)?.layers[0].shape[0] ?? 0).keys()];
      const on = units.filter((unit) => !includes(off, [0, unit]));
      for (let left = Math.ceil(units.length / 8); left && on.length; left--) {
        off.push([0, on.splice(Math.floor(Math.random() * on.length), 1)[0]]);
      }
      state.set({ off });
    });
    state.watch(["model"], () => this.#past.splice(0));
    state.watch(["about", "off", "centre", "changes", "digit", "rank", "picture"], () =>
      this.#show(),
    );
    this.#followPrice();
  }

  /** Switches it off if it is on, and on if it is off. @param {Unit | null} unit */
  toggle(unit) {
    const { off } = this.state.value;
    if (!unit) return;
    this.state.set({
      off: includes(off, unit) ? off.filter((each) => `${each}` !== `${unit}`) : [...off, unit],
    });
  }

  /** @param {Change[]} changes @returns {boolean} Whether they are within the limits; if not, says so. */
  hasRoomFor(changes) {
    const fits = changes.length <= LIMITS.changes && stepsIn(changes) <= LIMITS.steps;
    if (!fits)
      toast("That is as much as one network can be changed. Undo some, or start over.", "problem");
    return fits;
  }

  /** @param {Change[]} changes */
  change(changes) {
    if (
      !this.hasRoomFor(changes) ||
      JSON.stringify(changes) === JSON.stringify(this.state.value.changes)
    )
      return;
    this.#past.push(this.state.value.changes);
    this.state.set({ changes, losses: [] });
  }

  /** @param {Unit | null} where @param {number | null} input Null for the bias. @param {number} value */
  setWeight(where, input, value) {
    if (!where) return;
    const [{ changes }, [layer, unit]] = [this.state.value, where];
    const [last, next] = [
      changes.at(-1),
      /** @type {const} */ ({ type: "set", layer, unit, input, value }),
    ];
    // A whole drag is one change.
    const isSame =
      last?.type === "set" &&
      `${[last.layer, last.unit, last.input]}` === `${[layer, unit, input]}`;
    if (isSame) this.state.set({ changes: [...changes.slice(0, -1), next] });
    else this.change([...changes, next]);
  }

  get canUndo() {
    return this.#past.length + this.state.value.changes.length > 0;
  }

  undo() {
    this.state.set({
      changes: this.#past.pop() ?? this.state.value.changes.slice(0, -1),
      losses: [],
    });
  }

  #show() {
    const { value } = this.state;
    const [about, { off, changes }] = [modelOf(value), value];
    find("#use-fitting", HTMLInputElement).disabled = !showsInk(value);
    const chips = (about ? off : []).map((unit) => {
      const [layer, index] = unit;
      const isMap = (about?.layers[layer]?.shape.length ?? 2) > 1;
      const name =
        isMap || !about
          ? `Layer ${layer + 1}, map ${index + 1}`
          : neuronName(about, { layer, index });
      return button(
        { class: "chip", "aria-label": `Switch on ${name}` },
        () => this.toggle(unit),
        `${name} ✕`,
      );
    });
    find("#switched-off").replaceChildren(...chips);
    const [steps, set] = [stepsIn(changes), changes.filter(({ type }) => type === "set").length];
    const words = [
      changes.some(({ type }) => type === "forget") && "random weights",
      steps && `taught ${several(steps, "step")}`,
      set && `${set} set by hand`,
      off.length && `${off.length} switched off`,
      isUncentred(value) && "no centring",
    ];
    reveal("#altered", isAltered(value));
    document.body.classList.toggle("altered", isAltered(value));
    setText("#alterations", words.filter(Boolean).join(", "));
  }

  #followPrice() {
    const { state } = this;
    const refresh = follow({
      question() {
        const { model, off, changes } = state.value;
        if (!off.length && !changes.length) return null;
        return modelOf(state.value) ? { model, off, changes } : PENDING;
      },
      ask: afterTheAnswer(accuracy),
      show: (price) => state.set({ price }),
      clear: () => state.set({ price: null }),
      refused: (error) => state.set({ price: error.message }),
      dims: ".altered-accuracy, #price",
    });
    state.watch(["about", "off", "changes"], refresh);
    state.watch(["price", "off", "changes"], () => {
      const { price, off, changes } = state.value;
      let text = off.length || changes.length ? "Measuring the accuracy…" : "";
      if (text && typeof price === "string") text = price;
      else if (text && price && typeof price !== "string") {
        const [before, after] = [price.before, price.after].map((each) => share(each, 2));
        text = `Right on ${count(price.count)} test pictures: ${before} → ${after} ${price.caveat}`;
      }
      for (const element of document.querySelectorAll(".altered-accuracy")) setText(element, text);
    });
  }
}
