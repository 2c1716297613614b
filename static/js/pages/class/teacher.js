// The teacher's two views of a class: the board for the projector, and the desk that is not for it.

/** @import { Stroke } from "../../lib/types.js" */
/** @import { Board, Ink, Listed } from "../../lib/wire.js" */
import { ROOT } from "../../connection.js";
import { readPair, whole, word, writeAddress, writePair } from "../../lib/address.js";
import { encode } from "../../lib/drawing-code.js";
import { EXHIBIT } from "../../lib/fields.js";
import { Store } from "../../lib/store.js";
import { inTab } from "../../storage.js";
import { caption, showProgress, showScores } from "../../views/board.js";
import { markCell } from "../../views/confusion.js";
import { button, download, find, make, onClick, reveal, setText } from "../../views/dom.js";
import { toast } from "../../views/notices.js";
import { onThemeChange, sketch } from "../../views/paint.js";
import { Tabs } from "../../views/tabs.js";
import { keepInAddress, valueInAddress, withOwnInk } from "../place.js";
import { joinUrl, qrCode } from "../shell.js";
import { askClass, membership, memberships, regularly, update } from "./membership.js";

const FIELDS = {
  view: word("join", /^(join|course|hands|desk)$/),
  question: whole(1, find("#questions").children.length),
  reader: whole(1, 2),
  cell: { usual: /** @type {number[] | null} */ (null), read: readPair, write: writePair },
};

const state = new Store({ ...valueInAddress(FIELDS), board: /** @type {Board | null} */ (null) });
/** @type {Map<number, Stroke[]>} */
const inks = new Map();
/** Made once each, so that nothing moves under the teacher's finger. @type {Map<string, HTMLElement>} */
const made = new Map();
let asked = 0;

async function refresh() {
  const turn = ++asked;
  /** @type {Board | null} */
  const board = await askClass("teaching", "/board");
  const lacking = () => board?.drawings.find(({ id }) => !inks.has(id));
  for (let first = lacking(); first; first = lacking()) {
    /** @type {Ink[] | null} */
    const more = await askClass("teaching", `/drawings?after=${first.id - 1}`);
    inks.set(first.id, []); // in case it has just been deleted
    for (const { id, strokes } of more ?? []) inks.set(id, strokes);
  }
  if (turn === asked && JSON.stringify(board) !== JSON.stringify(state.value.board))
    state.set({ board });
}

/** @param {string} method @param {string} path @param {object} [body] */
async function act(method, path, body) {
  await askClass("teaching", path, body, { method, patience: 30_000 });
  await refresh();
}

/** @template {HTMLElement} T @param {string} key @param {() => T} create @returns {T} */
function once(key, create) {
  if (!made.has(key)) made.set(key, create());
  return /** @type {T} */ (made.get(key));
}

/** @param {Element} parent @param {Element[]} children */
function arrange(parent, children) {
  const isSame =
    children.length === parent.children.length &&
    children.every((each, i) => each === parent.children[i]);
  if (!isSame) parent.replaceChildren(...children);
}

/** @param {Board} board */
function showWall({ drawings, scores }) {
  const { reader, cell } = state.value;
  const isInCell = (/** @type {Listed} */ each) =>
    !cell || `${cell}` === `${[each.label, each.answers[reader]]}`;
  const tiles = drawings
    .filter((each) => each.status === "shown" && isInCell(each))
    .map(({ id, label, answers }) => {
      const strokes = inks.get(id) ?? [];
      const tile = once(`wall ${id}`, () => make("a", { class: "tile" }, sketch(strokes)));
      tile.href = new URL(
        writeAddress(EXHIBIT, { model: scores[reader].model, drawing: encode(strokes) }),
        ROOT,
      ).href;
      caption(tile, label, answers[reader]);
      return tile;
    });
  arrange(find("#wall"), tiles.reverse());
  markCell(cell);
  const waiting = drawings.filter(({ status }) => status === "waiting").length;
  setText("#desk-tab", waiting ? `Desk (${waiting})` : "Desk");
  setText(
    "#wall-note",
    waiting
      ? `${waiting} more are waiting at the desk to be let onto the wall.`
      : "Tap a drawing to watch the network read it.",
  );
}

/** @param {Board} board */
function showDesk({ learners, drawings }) {
  /** @param {Listed[]} some @param {string} status */
  const moderate = (some, status) =>
    act("PATCH", "/drawings", { ids: some.map(({ id }) => id), status });
  const of = (/** @type {number} */ learner) =>
    state.value.board?.drawings.filter((each) => each.learner === learner) ?? [];
  const rows = learners.map((learner) => {
    const row = once(`learner ${learner}`, () => {
      const remove = () =>
        confirm(`Remove learner ${learner}, and delete all their drawings?`) &&
        act("DELETE", `/learners/${learner}`);
      const all = button(
        { class: "chip primary" },
        () =>
          moderate(
            of(learner).filter(({ status }) => status === "waiting"),
            "shown",
          ),
        "Let these on",
      );
      return make(
        "li",
        {},
        make("h3", {}, `Learner ${learner}`),
        all,
        button({ class: "chip" }, remove, "Remove"),
        make("div", { class: "gallery" }),
      );
    });
    const own = drawings.filter((each) => each.learner === learner);
    find(".primary", HTMLButtonElement, row).disabled = !own.some(
      ({ status }) => status === "waiting",
    );
    const tiles = own.map(({ id, label, status }) => {
      const now = () => of(learner).filter((each) => each.id === id);
      const toggle = () => moderate(now(), now()[0]?.status === "hidden" ? "shown" : "hidden");
      const tile = once(`desk ${id}`, () =>
        button({ class: "tile" }, toggle, sketch(inks.get(id) ?? []), make("b")),
      );
      tile.dataset.status = status;
      setText(
        tile.children[1],
        `${label} ${{ waiting: "new", shown: "✓", hidden: "hidden" }[status]}`,
      );
      return tile;
    });
    arrange(find(".gallery", HTMLElement, row), tiles);
    return row;
  });
  arrange(find("#desk-list"), rows);
  reveal("#nobody", !rows.length);
}

function show() {
  const [{ board, view, question, reader }, { code = "" } = {}] = [
    state.value,
    membership("teaching") ?? undefined,
  ];
  if (!board) return;
  const [site, link] = [joinUrl ?? ROOT, `class?join=${code}#invitation=${board.invitation}`];
  const [image, source] = [find("#class-qr", HTMLImageElement), qrCode(new URL(link, site).href)];
  if (image.src !== source) image.src = source;
  setText("#class-address", `${site.host}${site.pathname}class`);
  for (const each of document.querySelectorAll(".code")) setText(each, code);
  reveal("#not-reachable", !joinUrl);
  find("#question-number", HTMLSelectElement).value = `${question}`;
  showProgress(board, question || 1);
  showScores(board, reader, (cell) =>
    state.set({ cell: `${cell}` === `${state.value.cell}` ? null : cell }),
  );
  find("#use-taught", HTMLAnchorElement).href = withOwnInk(`?model=${board.trained?.model}`).href;
  showWall(board);
  // Drawings that have not been let through are not even in the page, unless the desk is open.
  showDesk(view === "desk" ? board : { ...board, learners: [] });
}

export function offerBoard() {
  const tabs = new Tabs(find("#board [role=tablist]"), (view) => state.set({ view }));
  state.watch(["view"], () => tabs.select(state.value.view));
  state.watch(["board", "view", "question", "reader", "cell"], show);
  onThemeChange(() => {
    made.clear();
    show();
  });
  let isInAddress = false;
  function takeOver() {
    if (!membership("teaching")) return;
    if (inTab.recall("desk")) state.set({ view: "desk" });
    inTab.remember("desk", null);
    if (!isInAddress && !find("#board").hidden) keepInAddress(state, FIELDS);
    isInAddress ||= !find("#board").hidden;
  }
  memberships.addEventListener("change", takeOver);
  takeOver();

  const number = find("#question-number", HTMLSelectElement);
  number.addEventListener("change", () => state.set({ question: Number(number.value) }));
  find("#class-scores")
    .querySelectorAll("button")
    .forEach((each, reader) => {
      each.addEventListener("click", () => state.set({ reader, cell: null }));
    });
  onClick("#door", () => act("PATCH", "", { is_open: !state.value.board?.is_open }));
  onClick("#reveal", () => {
    const { board, question } = state.value;
    const revealed = board?.chapters.flatMap(({ choices }, i) =>
      Boolean(choices) !== (i + 1 === question) ? [i + 1] : [],
    );
    return act("PATCH", "", { revealed });
  });
  onClick("#teach-hands", async () => {
    const control = find("#teach-hands", HTMLButtonElement);
    control.disabled = true;
    await act("POST", "/training").finally(() => Object.assign(control, { disabled: false }));
  });
  find("#pair-form").addEventListener("submit", async (event) => {
    event.preventDefault();
    const field = find("#pair-number", HTMLInputElement);
    await act("PATCH", "", { pairing: field.value.replace(/\D/g, "") });
    field.value = "";
    toast("If the number was right, that device now shows the desk.");
  });
  for (const name of ["drawings.zip", "tallies.csv"]) {
    onClick(`#get-${name.split(".")[0]}`, async () => {
      const file = await askClass("teaching", `/${name}`, undefined, { asFile: true });
      if (file) download(file, `class-${name}`);
    });
  }
  onClick("#end-class", async () => {
    if (!confirm("End the class? Its drawings, answers and model will be deleted for good."))
      return;
    await askClass("teaching", "", undefined, { method: "DELETE" });
    update("teaching", null);
    state.set({ board: null, view: "join" });
  });
  regularly("teaching", 500, refresh);
}
