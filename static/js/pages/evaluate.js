// The Evaluate page.

/** @import { Evaluation, Model, Result } from "../lib/types.js" */
import { evaluation, results } from "../api.js";
import { readAddress } from "../lib/address.js";
import { count, percent, share } from "../lib/format.js";
import { showClasses, showConfusion } from "../views/confusion.js";
import { find, onClick, setText } from "../views/dom.js";
import { showResults } from "../views/gallery.js";
import { showOneHot } from "../views/one-hot.js";
import { followPicker } from "./shell.js";

const ONE_HOT_ROWS = 8;

/** @type {Model} */
let model;
let total = 0;

/** A gallery with previous and next. @param {string} id @param {number} size */
function pagedGallery(id, size) {
  let which = { start: 0 };

  /** @param {{ start: number, truth?: number, answer?: number }} next */
  async function show(next) {
    which = next;
    const found = await results(model.name, { ...next, size });
    if (which !== next) return;
    const end = next.start + found.results.length;
    showResults(find(`#${id}`), model, found.results);
    setText(
      `#${id}-range`,
      `${count(Math.min(end, next.start + 1))}–${count(end)} of ${count(found.count)}`,
    );
    find(`#${id}-previous`, HTMLButtonElement).disabled = next.start === 0;
    find(`#${id}-next`, HTMLButtonElement).disabled = end >= found.count;
  }

  onClick(`#${id}-previous`, () => show({ ...which, start: Math.max(0, which.start - size) }));
  onClick(`#${id}-next`, () => show({ ...which, start: which.start + size }));
  return show;
}

const showCell = pagedGallery("cell", 20);
const showAll = pagedGallery("all", 60);

/** @param {number} start */
async function showEight(start) {
  const found = await results(model.name, { start, size: ONE_HOT_ROWS });
  showOneHot(model.labels, found.results);
}
onClick("#another-eight", () =>
  showEight(Math.floor(Math.random() * Math.max(1, total - ONE_HOT_ROWS))),
);

/** @param {Evaluation} report */
function showReport(report) {
  total = report.count;
  const recorded = model.scores[report.data];
  const right = `${count(report.correct)} of ${count(total)}`;
  if (recorded?.count > total) {
    // A handful of pictures is no measure of a model.
    setText("#headline", `${right} sample pictures right`);
    const whole = `${share(recorded.accuracy, 2)} on all ${count(recorded.count)} ${report.data}`;
    setText(
      "#basis",
      `It scored ${whole}. ${model.note} To see them here, run: digitlens download ${model.data}`,
    );
  } else {
    setText("#headline", `${share(report.accuracy, 2)} right`);
    setText("#basis", `${right} ${report.data}. ${model.note}`);
  }
  showClasses(report.classes);
  showConfusion(model.labels, report.confusion, async (truth, answer, isTap) => {
    setText("#cell-title", `“${model.labels[truth]}” read as “${model.labels[answer]}”`);
    await showCell({ start: 0, truth, answer });
    if (isTap) find("#cell-title").scrollIntoView({ block: "nearest" });
  });
  const bits = (/** @type {Result} */ { entropy }) => `${entropy.toFixed(2)} bits`;
  showResults(find("#confident_mistakes"), model, report.confident_mistakes, (each) =>
    percent(each.confidence),
  );
  showResults(find("#highest_entropy"), model, report.highest_entropy, bits);
  showResults(find("#lowest_entropy"), model, report.lowest_entropy, bits);
  showAll({ start: 0 });
  showEight(
    Math.max(0, Math.min(total - ONE_HOT_ROWS, (report.confident_mistakes[0]?.index ?? 0) - 3)),
  );
  find("#report").hidden = false;
}

followPicker(readAddress(location.href).model, async (chosen) => {
  model = chosen;
  history.replaceState(null, "", `?${new URLSearchParams({ model: model.name })}`);
  const progress = find("#progress", HTMLProgressElement);
  [find("#report").hidden, progress.hidden, progress.value] = [true, false, 0];
  setText("#headline", "How well does it do?");
  setText("#basis", "Testing the model on pictures that it never learned from…");
  const outcome = await evaluation(chosen.name, (done) => {
    progress.value = done;
  }).catch((/** @type {Error} */ error) => error);
  if (model !== chosen) return;
  progress.hidden = true;
  if (outcome instanceof Error) setText("#basis", outcome.message);
  else showReport(outcome);
});
