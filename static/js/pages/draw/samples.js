// Stepping through a model's test pictures.

/** @import { State } from "./state.js" */
import { sample } from "../../api.js";
import { find, onClick, setText } from "../../views/dom.js";

/** @param {State} state @returns {(index: number) => Promise<void>} Opens one by its number. */
export function offerSamples(state) {
  const number = find("#sample-number", HTMLInputElement);
  const leastCertain = find("#least-certain", HTMLInputElement);
  // Moved at each tap and not at each reply, so that quick taps on a slow line all count.
  let [position, total, latest] = [-1, 0, 0];

  /** @param {number} next */
  async function go(next) {
    position = next;
    const [turn, subject] = [++latest, state.subject];
    const order = leastCertain.checked ? "least-certain" : "by-number";
    const found = await sample(state.model.name, next, order).catch((error) => {
      position = state.sample?.position ?? -1;
      throw error;
    });
    total = found.count;
    if (turn === latest && subject === state.subject) state.turnTo({ sample: found });
  }

  /** @param {(total: number) => number} choose */
  async function goAmongAll(choose) {
    total ||= (await sample(state.model.name, 0, "by-number")).count;
    await go(choose(total));
  }

  /** @param {number} index */
  function open(index) {
    leastCertain.checked = false;
    return go(index);
  }

  onClick("#next", () => go(total ? (position + 1) % total : position + 1));
  onClick("#previous", () => goAmongAll((all) => (position > 0 ? position : all) - 1));
  onClick("#random", () => goAmongAll((all) => Math.floor(Math.random() * all)));
  leastCertain.addEventListener("change", () =>
    go(leastCertain.checked ? 0 : (state.sample?.index ?? 0)),
  );
  number.addEventListener(
    "change",
    () => number.value && number.reportValidity() && open(number.valueAsNumber),
  );

  state.watch(["model"], () => {
    [position, total, leastCertain.checked] = [-1, 0, false];
    setText("#sample-kind", state.model.reads_digits ? "Test digit" : "Test picture");
  });
  state.watch(["subject"], () => {
    number.value = state.sample ? `${state.sample.index}` : "";
  });
  return open;
}
