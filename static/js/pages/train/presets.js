// The settings form, and the presets that fill it in.

/** @import { Store } from "../../lib/store.js" */
import { PRESETS, planFrom, presetOf, SETTING_NAMES, SETTINGS } from "../../lib/plans.js";
import { chips, find, setText } from "../../views/dom.js";

/** @param {Store<any>} state @param {() => void} onTrain */
export function offerSettings(state, onTrain) {
  const form = find("#plan", HTMLFormElement);
  const field = (/** @type {string} */ name) =>
    /** @type {HTMLInputElement} */ (form.elements.namedItem(name));
  const mark = chips(
    find("#presets"),
    PRESETS.map(({ name }) => name),
    (index) => state.set(PRESETS[index].settings),
  );

  for (const name of SETTING_NAMES) {
    const [input, { usual, read }] = [field(name), SETTINGS[name]];
    input.addEventListener("input", () => {
      const value = typeof usual === "boolean" ? input.checked : read(input.value);
      if (value !== undefined) state.set({ [name]: value });
    });
    state.watch([name], () => {
      const value = state.value[name];
      if (typeof value === "boolean") input.checked = value;
      else if (read(input.value) !== value) input.value = value;
      // A link may hold a value that the list lacks, and what will be used must be what is shown.
      if (input instanceof HTMLSelectElement && input.selectedIndex < 0)
        input.add(new Option(value, value, false, true));
    });
  }
  state.watch(SETTING_NAMES, () => {
    const preset = presetOf(planFrom(state.value));
    mark(preset ? PRESETS.indexOf(preset) : null);
    setText(
      "#preset-lesson",
      preset?.lesson ?? "Your own settings. The last run stays on the chart, to compare.",
    );
    field("hidden").disabled = state.value.network !== "mlp";
  });
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    onTrain();
  });
}
