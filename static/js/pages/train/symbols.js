// Collecting a learner's own symbols. They are kept in the browser, and can be saved to a file.

/** @import { OwnSymbol } from "../../lib/types.js" */
import { decode, encode } from "../../lib/drawing-code.js";
import { LIMITS } from "../../lib/limits.js";
import { rasterize } from "../../lib/raster.js";
import { fromDocument, merge, starters, toDocument, whatIsMissing } from "../../lib/symbols.js";
import { inBrowser } from "../../storage.js";
import { download, find, onClick, setText } from "../../views/dom.js";
import { announce, offerUndo, toast } from "../../views/notices.js";
import { onThemeChange } from "../../views/paint.js";
import { showSymbols } from "../../views/symbols.js";
import { sidePad } from "../side-pad.js";

const LARGEST_FILE = 20_000_000;

/** @returns {OwnSymbol[]} */
const stored = () => inBrowser.recall("symbols")?.symbols ?? starters();

/** @param {(plan: object) => void} onTrain */
export function offerSymbols(onTrain) {
  const { pad, replace } = sidePad("example-pad", "#clear-example");
  let [symbols, current] = [stored(), 0];

  function keep() {
    if (!inBrowser.remember("symbols", toDocument(symbols))) {
      toast("This browser will not store the drawings. Use Save to keep them.", "problem");
    }
    label();
  }

  function label() {
    setText("#add-example", `Add to “${symbols[current]?.name || "…"}”`);
    find("#add-example", HTMLButtonElement).disabled = !symbols[current];
    find("#add-symbol", HTMLButtonElement).disabled = symbols.length >= LIMITS.symbols;
  }

  /** @param {() => void} edit */
  function change(edit) {
    edit();
    current = Math.max(0, Math.min(current, symbols.length - 1));
    keep();
    show();
  }

  function show() {
    label();
    showSymbols(symbols, current, {
      choose(i) {
        current = i;
        label();
      },
      rename(i, name) {
        symbols[i].name = name;
        keep();
      },
      remove(i) {
        const symbol = symbols[i];
        change(() => symbols.splice(i, 1));
        offerUndo(`“${symbol.name}” is removed.`, () => change(() => symbols.splice(i, 0, symbol)));
      },
      removeDrawing(i, j) {
        const { drawings } = symbols[i];
        const code = drawings[j];
        change(() => drawings.splice(j, 1));
        offerUndo("The drawing is removed.", () => change(() => drawings.splice(j, 0, code)));
      },
    });
  }

  find("#add-example").addEventListener("click", ({ detail }) => {
    if (detail > 1 && !pad.strokes.length) return; // the second half of a double tap
    const { name, drawings } = symbols[current];
    if (!pad.strokes.length) return toast("Draw it on the pad first.");
    if (drawings.length >= LIMITS.drawings)
      return toast(`${LIMITS.drawings} of one symbol is the most.`);
    change(() => drawings.push(encode(pad.strokes)));
    replace([]);
    announce(`${drawings.length} of ${name}`);
  });
  onClick("#add-symbol", () => {
    current = symbols.length;
    change(() => symbols.push({ name: "", drawings: [] }));
    find("#symbol-list li:last-child [maxlength]").focus();
  });
  onClick("#save-symbols", () => {
    download(
      new Blob([JSON.stringify(toDocument(symbols))], { type: "application/json" }),
      "my-symbols.json",
    );
  });

  const chooser = find("#symbols-file", HTMLInputElement);
  onClick("#load-symbols", () => chooser.click());
  chooser.addEventListener("change", async () => {
    const file = chooser.files?.[0];
    if (!file) return;
    const parsed =
      file.size > LARGEST_FILE ? null : await new Response(file).json().catch(() => null);
    chooser.value = "";
    change(() => {
      symbols = merge(symbols, fromDocument(parsed));
    });
    toast(`Loaded. You have ${symbols.flatMap(({ drawings }) => drawings).length} drawings now.`);
  });

  onClick("#train-symbols", () => {
    const drawn = symbols.filter(({ drawings }) => drawings.length);
    const missing = whatIsMissing(drawn);
    if (missing) return toast(missing, "problem");
    const raster = (/** @type {string} */ code) => Array.from(rasterize(decode(code) ?? []));
    onTrain({
      symbols: drawn.map(({ name, drawings }) => ({ name, drawings: drawings.map(raster) })),
    });
  });
  addEventListener("storage", ({ key }) => {
    if (key !== "digitlens.symbols") return;
    symbols = stored(); // another tab added some, which the next change here must not undo
    show();
  });
  onThemeChange(show);
  show();
}
