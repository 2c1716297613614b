// The Evaluate page.

/** @import { Evaluation, Model, Result, Results } from "../lib/wire.js" */
import "./shell.js";
import { evaluation, results } from "../api.js";
import { list, readPair, whole, writeAddress, writePair } from "../lib/address.js";
import { EXHIBIT, VARIANT } from "../lib/fields.js";
import { count, percent, share } from "../lib/format.js";
import { Store } from "../lib/store.js";
import { Chart, PERCENT_AXIS } from "../views/chart.js";
import { commonestMistake, markCell, showClasses, showConfusion } from "../views/confusion.js";
import { find, onClick, reveal, setText } from "../views/dom.js";
import { showResults } from "../views/gallery.js";
import { showOneHot } from "../views/one-hot.js";
import { follow, PENDING } from "./follow.js";
import { DEFAULT_MODEL, offerModels } from "./picker.js";
import { keepInAddress, valueInAddress, withOwnInk } from "./place.js";

const PAGE_SIZES = { cell: 10, all: 60 };
const ONE_HOT_ROWS = 8;
const FIELDS = {
  ...VARIANT,
  cell: { usual: /** @type {[number, number] | null} */ (null), read: readPair, write: writePair },
  cellPage: whole(0),
  allPage: whole(0),
  eight: whole(null),
  open: list((name) => name),
};

const first = valueInAddress(FIELDS);
const state = new Store({
  ...first,
  model: first.model || DEFAULT_MODEL,
  about: /** @type {Model | null} */ (null),
  report: /** @type {(Evaluation & { of: string }) | null} */ (null),
});
const variant = () => ({ model: state.value.model, changes: state.value.changes });
const reliability = new Chart(find("#reliability", SVGSVGElement));

/** The model and its report, once both are here. */
function current() {
  const { about, report, model } = state.value;
  return about?.name === model && report?.of === JSON.stringify(variant())
    ? { about, report }
    : null;
}

/** @param {string} id @param {Model} about @param {Result[]} pictures @param {(result: Result) => string} [detail] */
function showGallery(id, about, pictures, detail) {
  const linkTo = (/** @type {number} */ digit) =>
    withOwnInk(writeAddress(EXHIBIT, { ...variant(), digit })).href;
  showResults(find(`#${id}`), about, pictures, linkTo, detail);
}

/** @param {Model} about @param {Evaluation} report */
function showHeadline({ scores, note, data }, report) {
  const recorded = scores[report.data];
  const right = `${count(report.correct)} of ${count(report.count)}`;
  const isChanged = state.value.changes.length > 0;
  // A handful of pictures is no measure of a model.
  const isSample = recorded?.count > report.count && !isChanged && data !== "own";
  const sentences = [
    isChanged && "With your changes to its weights:",
    isSample
      ? `That is its recorded score, on ${count(recorded.count)} ${report.data}. Only ${count(report.count)} of them are here, and it gets ${count(report.correct)} of those right. For the rest, run: digitlens download ${data}.`
      : `${right} ${report.data}.`,
    report.left_out && `It learned from ${count(report.left_out)} more, which are left out.`,
    report.caveat,
    note,
  ];
  setText("#headline", `${share(isSample ? recorded.accuracy : report.accuracy, 2)} right`);
  setText("#basis", sentences.filter(Boolean).join(" "));
}

/** @param {Evaluation} report */
function showReliability({ reliability: bands, count: total }) {
  const points = bands.map(({ confidence, accuracy }) => [confidence, accuracy]);
  reliability.draw({
    x: { ...PERCENT_AXIS, title: "how sure it said it was" },
    y: PERCENT_AXIS,
    lines: [
      {
        points: [
          [0, 0],
          [1, 1],
        ],
        kind: "training",
      },
      { points, kind: "held-out" },
    ],
    dots: bands.map((band, i) => ({
      at: points[i],
      kind: "held-out",
      size: 0.22 + 0.3 * (band.count / total) ** 0.3,
    })),
  });
  const band = bands.find(({ low, high }) => low < 0.8 && high > 0.8) ?? bands[bands.length - 1];
  const range = `${share(band.low, 0)} to ${share(band.high, 0)}`;
  setText(
    "#reliability-words",
    `It was ${range} sure of ${count(band.count)} of these answers, and ${share(band.accuracy, 0)} of those were right.`,
  );
}

const refreshReport = follow({
  question: () => (state.value.about?.name === state.value.model ? variant() : PENDING),
  ask: (question, options) =>
    evaluation(question, {
      ...options,
      onProgress: (value) => Object.assign(find("#progress"), { value }),
    }),
  show: (report, question) => state.set({ report: { ...report, of: JSON.stringify(question) } }),
  refused(error) {
    const [[title, score] = []] = Object.entries(state.value.about?.scores ?? {});
    if (score) setText("#headline", `${share(score.accuracy, 2)} right`);
    setText(
      "#basis",
      `${score ? `That is its recorded score, on ${count(score.count)} ${title}. ` : ""}${error.message}`,
    );
    reveal("#progress", false);
  },
});
state.watch(["about", "report", "model", "changes"], () => {
  const now = current();
  reveal("#report", Boolean(now));
  reveal("#progress", !now);
  if (!now) {
    setText("#headline", "How well does it do?");
    setText("#basis", "Testing the model…");
    return refreshReport();
  }
  const { about, report } = now;
  showHeadline(about, report);
  showClasses(report.classes);
  showReliability(report);
  showConfusion(about.labels, report.confusion, (cell) => {
    state.set({ cell, cellPage: 0 });
    find("#cell-card").scrollIntoView({ block: "nearest" });
  });
  const bits = (/** @type {Result} */ { entropy }) => `${entropy.toFixed(2)} bits`;
  showGallery("confident_mistakes", about, report.confident_mistakes, (each) =>
    percent(each.confidence),
  );
  showGallery("highest_entropy", about, report.highest_entropy, bits);
  showGallery("lowest_entropy", about, report.lowest_entropy, bits);
  refreshReport();
});

/** @param {Evaluation} report */
function cellOf({ confusion }) {
  const { cell } = state.value;
  return cell?.every((index) => index < confusion.length) ? cell : commonestMistake(confusion);
}

/**
 * Keeps some of the results on show.
 * @param {string} dims @param {(report: Evaluation) => Record<string, number>} which
 * @param {(found: Results, about: Model, which: Record<string, number>) => void} show
 */
function followResults(dims, which, show) {
  const refresh = follow({
    question() {
      const now = current();
      return now ? { ...variant(), which: which(now.report) } : PENDING;
    },
    ask: (question, options) => results(question, question.which, options),
    show: (found, question) => state.value.about && show(found, state.value.about, question.which),
    dims,
  });
  state.watch(["about", "report", "cell", "cellPage", "allPage", "eight"], refresh);
}

/** @param {"cell" | "all"} id @param {(report: Evaluation) => { total: number, which?: object }} among */
function pagedGallery(id, among) {
  const [size, field] = [PAGE_SIZES[id], /** @type {const} */ (`${id}Page`)];
  /** However many taps there were, it is a page that exists. @param {Evaluation} report */
  const pageOf = (report, step = 0) => {
    const last = Math.max(0, Math.ceil(among(report).total / size) - 1);
    return Math.max(0, Math.min(last, Math.min(last, state.value[field]) + step));
  };
  for (const [name, step] of Object.entries({ previous: -1, next: 1 })) {
    onClick(
      `#${id}-${name}`,
      () => state.value.report && state.set({ [field]: pageOf(state.value.report, step) }),
    );
  }
  followResults(
    `#${id}, #${id}-range, #${id}-title`,
    (report) => ({ ...among(report).which, start: size * pageOf(report), size }),
    (found, about, { start, truth, answer }) => {
      const end = start + found.results.length;
      showGallery(id, about, found.results);
      setText(
        `#${id}-range`,
        `${count(Math.min(end, start + 1))}–${count(end)} of ${count(found.count)}`,
      );
      find(`#${id}-previous`, HTMLButtonElement).disabled = start === 0;
      find(`#${id}-next`, HTMLButtonElement).disabled = end >= found.count;
      if (id === "cell")
        setText("#cell-title", `“${about.labels[truth]}” read as “${about.labels[answer]}”`);
    },
  );
}

pagedGallery("all", (report) => ({ total: report.count }));
pagedGallery("cell", (report) => {
  const [truth, answer] = cellOf(report);
  return { total: report.confusion[truth][answer], which: { truth, answer } };
});
state.watch(
  ["about", "report", "cell"],
  () => state.value.report && markCell(cellOf(state.value.report)),
);

followResults(
  "#one-hot",
  ({ count: total, confident_mistakes: [mistake] }) => {
    const start = state.value.eight ?? (mistake?.index ?? 0) - 3;
    return { start: Math.max(0, Math.min(total - ONE_HOT_ROWS, start)), size: ONE_HOT_ROWS };
  },
  (found, about) => showOneHot(about.labels, found.results),
);
onClick("#another-eight", () =>
  state.set({ eight: Math.floor(Math.random() * (state.value.report?.count ?? 0)) }),
);

const folds = [...document.querySelectorAll("details")];
state.watch(["open"], () => {
  for (const fold of folds) fold.open = state.value.open.includes(fold.id);
});
for (const fold of folds) {
  fold.addEventListener("toggle", () =>
    state.set({ open: folds.filter((each) => each.open).map((each) => each.id) }),
  );
}

offerModels(state, (model) =>
  state.set({ model, changes: [], cell: null, cellPage: 0, allPage: 0, eight: null }),
);
keepInAddress(state, FIELDS);
