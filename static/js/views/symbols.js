// The list of a learner's own symbols, each with its name and its drawings.

/** @import { OwnSymbol } from "../lib/types.js" */
import { decode } from "../lib/drawing-code.js";
import { LIMITS } from "../lib/limits.js";
import { button, find, make } from "./dom.js";
import { sketch } from "./paint.js";

/**
 * @param {OwnSymbol[]} symbols @param {number} current The one that new drawings go to.
 * @param {object} actions
 * @param {(symbol: number) => void} actions.choose
 * @param {(symbol: number, name: string) => void} actions.rename
 * @param {(symbol: number) => void} actions.remove
 * @param {(symbol: number, drawing: number) => void} actions.removeDrawing
 */
export function showSymbols(symbols, current, { choose, rename, remove, removeDrawing }) {
  const items = symbols.map(({ name, drawings }, i) => {
    const radio = make("input", {
      type: "radio",
      name: "symbol",
      "aria-label": `Draw symbol ${i + 1}`,
    });
    radio.checked = i === current;
    radio.addEventListener("change", () => choose(i));
    const field = make("input", {
      value: name,
      maxlength: `${LIMITS.nameLength}`,
      placeholder: "Name it",
      "aria-label": `Name of symbol ${i + 1}`,
    });
    field.addEventListener("input", () => rename(i, field.value));
    field.addEventListener("focus", () => radio.click());
    // A tap only picks a drawing out. Removing it takes another, on a button of its own.
    let picked = -1;
    const remover = button(
      { class: "chip", hidden: "" },
      () => removeDrawing(i, picked),
      "Remove this drawing",
    );
    /** @param {number} j */
    function pick(j) {
      picked = picked === j ? -1 : j;
      for (const [k, each] of examples.entries())
        each.setAttribute("aria-pressed", `${k === picked}`);
      remover.hidden = picked < 0;
    }
    const examples = drawings.map((code, j) =>
      button(
        { "aria-label": `Drawing ${j + 1}`, "aria-pressed": "false" },
        () => pick(j),
        sketch(decode(code) ?? []),
      ),
    );
    return make(
      "li",
      {},
      radio,
      field,
      make("small", {}, `${drawings.length} drawn`),
      button({ class: "quiet", "aria-label": `Remove symbol ${i + 1}` }, () => remove(i), "✕"),
      make("div", { class: "examples" }, ...examples),
      remover,
    );
  });
  find("#symbol-list").replaceChildren(...items);
}
