// Collecting a learner's own symbols. They are kept in the browser, and can be saved to a file.

/** @import { OwnSymbol } from "../../lib/types.js" */
import { decode, encode } from "../../lib/drawing-code.js";
import { rasterize } from "../../lib/raster.js";
import { fromDocument, LIMITS, merge, toDocument, whatIsMissing } from "../../lib/symbols.js";
import { recall, remember } from "../../storage.js";
import { announce, find, make, onClick, setText, toast } from "../../views/dom.js";
import { Pad } from "../../views/pad.js";
import { onThemeChange } from "../../views/paint.js";
import { showSymbols } from "../../views/symbols.js";

const LARGEST_FILE = 20_000_000;

/** @returns {OwnSymbol[]} */
function stored() {
  const starters = ["circle", "star"].map((name) => ({ name, drawings: [] }));
  return recall("symbols")?.symbols ?? starters;
}

/** @param {(plan: object) => void} onTrain */
export function offerSymbols(onTrain) {
  const pad = new Pad(find("#example-pad"), { onInk() {} });
  let [symbols, current] = [stored(), 0];

  function keep() {
    if (!remember("symbols", toDocument(symbols))) {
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
        const { name, drawings } = symbols[i];
        if (!drawings.length || confirm(`Remove “${name}” and its drawings?`))
          change(() => symbols.splice(i, 1));
      },
      removeDrawing(i, j) {
        // It goes back to the pad, so that a slip of the finger loses nothing.
        pad.replace(decode(symbols[i].drawings[j]) ?? []);
        current = i;
        change(() => symbols[i].drawings.splice(j, 1));
      },
    });
  }

  onClick("#clear-example", () => pad.replace([]));
  onClick("#add-example", () => {
    const { name, drawings } = symbols[current];
    if (!pad.strokes.length) return toast("Draw it on the pad first.");
    if (drawings.length >= LIMITS.drawings)
      return toast(`${LIMITS.drawings} of one symbol is the most.`);
    change(() => drawings.push(encode(pad.strokes)));
    pad.replace([]);
    announce(`${drawings.length} of ${name}`);
  });
  onClick("#add-symbol", () => {
    current = symbols.length;
    change(() => symbols.push({ name: "", drawings: [] }));
    find("#symbol-list li:last-child [maxlength]").focus();
  });
  onClick("#save-symbols", () => {
    const href = URL.createObjectURL(
      new Blob([JSON.stringify(toDocument(symbols))], { type: "application/json" }),
    );
    make("a", { href, download: "my-symbols.json" }).click();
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
  addEventListener("storage", () => {
    symbols = stored(); // another tab added some, which the next change here must not undo
    show();
  });
  onThemeChange(show);
  show();
}
