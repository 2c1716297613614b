// One chapter: predict, do, explain. The exhibit is the Draw page's, with only some parts showing.

import { readAddress } from "../../lib/address.js";
import { EXHIBIT } from "../../lib/fields.js";
import { SIDE } from "../../lib/raster.js";
import { inBrowser, inTab } from "../../storage.js";
import { Cells } from "../../views/cells.js";
import { button, find, onClick, setText } from "../../views/dom.js";
import { dismissToast, toast } from "../../views/notices.js";
import { theme } from "../../views/paint.js";
import { Exhibit } from "../draw/exhibit.js";
import { GOALS } from "./goals.js";
import { note, record } from "./record.js";

const STUCK_AFTER = 40_000; // milliseconds from the first try

const { number = "", goal = "", start = "", shows = "" } = find("#chapter").dataset;
const chapter = Number(number);
const entry = () => record().chapters[chapter] ?? {};
const exhibit = new Exhibit(start);
const { state } = exhibit;
const choices = [...find("#choices").querySelectorAll("button")];
const [explanation, hint] = ["#explanation", "#hint"].map((id) => find(id, HTMLDetailsElement));

function show() {
  const { choice, done } = entry();
  choices.forEach((each, index) => {
    each.setAttribute("aria-pressed", `${index === choice}`);
  });
  const chosen = choices[choice ?? -1];
  setText("#reply", chosen?.dataset.reply ?? "");
  find("#reply").dataset.right = chosen?.dataset.right ?? "";
  find("#task").dataset.done = `${Boolean(done)}`;
  // It opens by itself only once the question has been answered, but anyone may open it.
  if (done && chosen) explanation.open = true;
}

choices.forEach((each, choice) => {
  each.addEventListener("click", () => {
    note(chapter, { choice, first: entry().first ?? choice });
    show();
  });
});
note(chapter);
inTab.remember("offered", null);
show();

const memory = new Set();
state.watch(["shown", "drawing", "detectors", "depth", "sliding"], () => {
  if (entry().done || !GOALS[goal](state.value, memory)) return;
  note(chapter, { done: true });
  toast("✓ Done!", "done", button({}, explain, "See why"));
  show();
});
const offerHint = () =>
  setTimeout(() => entry().done || Object.assign(hint, { open: true }), STUCK_AFTER);
for (const type of ["pointerdown", "keydown"])
  find("#stage").addEventListener(type, offerHint, { once: true });
onClick("#to-explanation", explain);

function explain() {
  dismissToast();
  explanation.open = true;
  explanation.scrollIntoView({ block: "center" });
}

for (const each of document.querySelectorAll("[data-offered]")) {
  const isWon = inBrowser.recall("progress")?.won?.[each.getAttribute("data-offered") ?? ""];
  each.setAttribute("data-done", `${Boolean(isWon)}`);
  const id = each.getAttribute("data-offered");
  each.addEventListener("click", () => inTab.remember("offered", { id, chapter }));
}
for (const each of document.querySelectorAll("[data-address]")) {
  each.addEventListener("click", () => {
    const { model, digit, picture, heat, neuron } = readAddress(
      EXHIBIT,
      new URL(`?${each.getAttribute("data-address")}`, location.href),
    ).value;
    // Another tap on the same button brings the next picture.
    const { digit: last, sample } = state.value;
    const goesOn = digit !== null && last !== null && sample?.model === model;
    exhibit.work.replace({ digit: goesOn ? (last + 1) % sample.count : digit, picture, heat });
    exhibit.pick(model, { neuron });
    find("#stage").scrollIntoView({ block: "start" });
  });
}
if (shows.includes("pixels")) showPixels();
if (shows.includes("training"))
  import("./training.js").then((module) => module.offerTraining(state));

/** The input, large enough to read one number from. */
function showPixels() {
  let pointed = /** @type {number | null} */ (null);
  const onPoint = (/** @type {number | null} */ cell) => {
    pointed = cell;
    paint();
  };
  const grid = new Cells("#pixel-grid", { onChoose: (cell) => state.set({ cell }), onPoint });

  function paint() {
    const pixels = state.value.shown?.question.pixels ?? Array(SIDE ** 2).fill(0);
    const cell = pointed ?? state.value.cell ?? (SIDE * (SIDE + 1)) / 2;
    grid.paint(pixels, [1, SIDE, SIDE], theme.grey, 0, 255);
    grid.mark(cell);
    const row = Math.floor(cell / SIDE);
    setText("#pixel-value", `Row ${row + 1}, column ${(cell % SIDE) + 1}: ${pixels[cell] ?? 0}`);
    setText("#pixel-row", pixels.slice(row * SIDE, (row + 1) * SIDE).join(" "));
  }

  state.watch(["shown", "cell"], paint);
  const box = find("#centre", HTMLInputElement);
  box.checked = state.value.centre;
  box.addEventListener("change", () => state.set({ centre: box.checked }));
}
