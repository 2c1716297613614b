// Paint: one neuron whose weights the learner sets by hand, beside the one that training finds.

/** @import { DetectorScore } from "../../lib/wire.js" */
/** @import { Exhibit, Panel } from "./exhibit.js" */
import { detector } from "../../api.js";
import { decimal, share } from "../../lib/format.js";
import { SIDE } from "../../lib/raster.js";
import { Cells } from "../../views/cells.js";
import { chips, find, onClick, setLines, setText } from "../../views/dom.js";
import { offerUndo } from "../../views/notices.js";
import { onThemeChange, picture } from "../../views/paint.js";
import { follow } from "../follow.js";
import { subjectOf } from "./subject.js";

const CELLS = SIDE / 2; // a finger cannot aim at one pixel, so each cell is four
const BLANK = ".".repeat(CELLS ** 2);
const BRUSHES = "rb.";
const SHAPE = [1, SIDE, SIDE];

/** @param {string} cell */
const weightOf = (cell) => ({ r: 1, b: -1 })[cell] ?? 0;

/** @param {Exhibit} exhibit @returns {Panel} */
export default function paintPanel({ state, work }) {
  let [brush, cursor] = [0, Math.floor(CELLS ** 2 / 2) + CELLS / 2];
  const painted = () => state.value.painted || BLANK;
  const grid = new Cells("#painted", {
    onChoose(cell) {
      cursor = cell;
      grid.mark(cell);
    },
  });
  const trained = new Cells("#trained-weights");

  /** @param {number[]} cells */
  function dab(cells) {
    state.set({
      painted: [...painted()]
        .map((each, i) => (cells.includes(i) ? BRUSHES[brush] : each))
        .join(""),
    });
  }

  /** @type {PointerEvent | null} */
  let last = null;
  /** @param {PointerEvent} event */
  function stroke(event) {
    if (event.type === "pointerdown") grid.frame.setPointerCapture(event.pointerId);
    const from = event.type === "pointerdown" ? event : last;
    last = event.buttons === 1 && from ? event : null;
    if (!from || !last) return;
    // A quick finger skips cells, so those on the way are painted too.
    const along = Array.from({ length: 21 }, (_, i) => ({
      clientX: from.clientX + ((event.clientX - from.clientX) * i) / 20,
      clientY: from.clientY + ((event.clientY - from.clientY) * i) / 20,
    }));
    dab(along.map((point) => grid.at(point)));
  }
  grid.frame.addEventListener("pointerdown", stroke);
  grid.frame.addEventListener("pointermove", stroke);
  grid.frame.addEventListener("keydown", (event) => {
    if (event.key !== " " && event.key !== "Enter") return;
    event.preventDefault();
    dab([cursor]);
  });
  grid.frame.addEventListener("focus", () =>
    grid.mark(grid.frame.matches(":focus-visible") ? cursor : null),
  );
  grid.frame.addEventListener("blur", () => grid.mark(null));

  const markBrush = chips(find("#brushes"), ["Red: +1", "Blue: −1", "Erase"], (index) => {
    brush = index;
    markBrush(index);
  });
  markBrush(brush);
  onClick("#wipe", () => {
    const before = state.value.painted;
    state.set({ painted: "" });
    if (before) offerUndo("Your weights are wiped.", () => state.set({ painted: before }));
  });
  const digit = find("#detects", HTMLSelectElement);
  digit.addEventListener("change", () => state.set({ detects: Number(digit.value) }));

  /** @param {string} name @param {DetectorScore} score */
  function showScore(name, { accuracy, caught, rejected, bias, total, top, weights }) {
    const { detects } = state.value;
    setText(`#${name}-score`, share(accuracy, 0));
    setLines(`#${name}-figures`, [
      [`fires for ${detects}s`, share(caught, 0)],
      ["silent for others", share(rejected, 0)],
      ["best bias", decimal(bias, 1)],
      [
        "your drawing",
        total === null ? "–" : `${decimal(total, 1)}: ${total > 0 ? "fires" : "silent"}`,
      ],
    ]);
    const liked = weights.some(Boolean) ? top : [];
    find(`#${name}-top`).replaceChildren(...liked.map(({ pixels }) => picture(pixels, SHAPE)));
  }

  function show() {
    const { detectors, detects } = state.value;
    digit.value = `${detects}`;
    grid.frame.classList.toggle("blank", painted() === BLANK);
    grid.paintSigned([...painted()].map(weightOf), [1, CELLS, CELLS], 1);
    if (!detectors) return;
    trained.paintSigned(detectors.trained.weights, SHAPE);
    showScore("painted", detectors.painted);
    showScore("trained", detectors.trained);
  }

  const refresh = follow({
    question() {
      if (state.value.show !== "paint") return null;
      const subject = subjectOf(state.value, work.pad.strokes);
      const cell = (/** @type {number} */ i) =>
        (Math.floor(i / SIDE) >> 1) * CELLS + ((i % SIDE) >> 1);
      const weights = Array.from({ length: SIDE ** 2 }, (_, i) => weightOf(painted()[cell(i)]));
      const isDrawing = subject && !subject.isBlank && state.value.about?.input.kind === "drawing";
      return { weights, digit: state.value.detects, pixels: isDrawing ? subject.pixels : null };
    },
    ask: detector,
    show: (detectors) => state.set({ detectors }),
    grewInto: (old, now) => old.digit === now.digit,
    dims: "#paint-panel .sums, #paint-panel .big, #paint-panel .thumbs",
  });
  state.watch(["show", "painted", "detects", "shown"], refresh);
  state.watch(["painted", "detects", "detectors"], show);
  onThemeChange(show);
  return {};
}
