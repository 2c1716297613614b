// The teacher's board, for the projector.

/** @import { Board } from "../../lib/wire.js" */
import { ROOT } from "../../connection.js";
import { writeAddress } from "../../lib/address.js";
import { encode } from "../../lib/drawing-code.js";
import { EXHIBIT } from "../../lib/fields.js";
import { count } from "../../lib/format.js";
import { arrange, made, once, showProgress, showScores, wallTile } from "../../views/board.js";
import { markCell } from "../../views/confusion.js";
import { find, onClick, reveal, setText } from "../../views/dom.js";
import { onThemeChange } from "../../views/paint.js";
import { Tabs } from "../../views/tabs.js";
import { keepOwnModel } from "../picker.js";
import { keepInAddress, withOwnInk } from "../place.js";
import { joinUrl, qrCode } from "../shell.js";
import { call } from "./bar.js";
import { offerDesk, showDesk } from "./desk.js";
import { membership, regularly, update, watchMemberships } from "./membership.js";
import { act, FIELDS, inks, refresh, state } from "./state.js";

/** @param {Board} board */
function showInvitation({ invitation }) {
  const code = membership("teaching")?.code ?? "";
  const [site, link] = [joinUrl ?? ROOT, `class?join=${code}#invitation=${invitation}`];
  const [image, source] = [find("#class-qr", HTMLImageElement), qrCode(new URL(link, site).href)];
  if (image.src !== source) image.src = source;
  for (const each of document.querySelectorAll(".address"))
    setText(each, `${site.host}${site.pathname}class`);
  for (const each of document.querySelectorAll(".code")) setText(each, code);
  reveal("#not-reachable", !joinUrl);
}

/** The misread ones come first, since they are what there is to talk about. @param {Board} board */
function showWall({ drawings, scores }) {
  const { reader, cell } = state.value;
  const chosen = drawings.filter(
    ({ label, answers }) => !cell || `${cell}` === `${[label, answers[reader]]}`,
  );
  const shown = chosen.filter(({ status }) => status === "shown");
  const tiles = shown.map(({ id, label, answers }) => {
    const { model } = scores[reader];
    return once(`wall ${id} ${model}`, () => {
      const strokes = inks.get(id) ?? [];
      const { href } = new URL(writeAddress(EXHIBIT, { model, drawing: encode(strokes) }), ROOT);
      return wallTile(href, strokes, label, answers[reader]);
    });
  });
  const isWrong = (/** @type {Element} */ tile) => Number(tile.classList.contains("wrong"));
  tiles.sort((a, b) => isWrong(b) - isWrong(a));
  arrange(find("#wall"), tiles);
  markCell(cell);

  const waiting = chosen.filter(({ status }) => status === "waiting").length;
  const notes = [
    shown.length ? "Tap one to open it." : "None let on yet.",
    waiting ? `${count(waiting)} waiting at the desk.` : "",
  ];
  setText("#wall-title", cell ? `${cell[0]}, read as ${cell[1]}` : "The wall");
  reveal("#whole-wall", Boolean(cell));
  setText("#wall-note", notes.join(" "));
}

function show() {
  const { board, question, reader } = state.value;
  find("#board").setAttribute("aria-busy", `${!board && Boolean(membership("teaching"))}`);
  showDesk();
  if (!board) return find("#wall").replaceChildren();
  showInvitation(board);
  showProgress(board, question);
  showScores(board, reader, (cell) =>
    state.set({ cell: `${cell}` === `${state.value.cell}` ? null : cell }),
  );
  const model = board.trained?.model;
  if (model && model !== membership("teaching")?.model) update("teaching", { model });
  if (model) keepOwnModel(model, "Our hands");
  find("#use-taught", HTMLAnchorElement).href = withOwnInk(`?model=${model}`).href;
  showWall(board);
}

const askForDigits = () => call("class", "Everyone is being asked for their digits.");

function bringEveryone() {
  const { view, question } = state.value;
  if (view !== "course") return askForDigits();
  return call(`learn/${question}`, `Everyone is on their way to chapter ${question}.`);
}

function toggleAnswers() {
  const { board, question } = state.value;
  const revealed = board?.chapters.flatMap(({ choices }, i) =>
    Boolean(choices) !== (i + 1 === question) ? [i + 1] : [],
  );
  return act("PATCH", "", { revealed });
}

async function teach() {
  const control = find("#teach-hands", HTMLButtonElement);
  control.disabled = true;
  show();
  try {
    await act("POST", "/training", undefined, 30_000);
  } finally {
    control.disabled = false;
    show();
  }
}

export function offerBoard() {
  const tabs = new Tabs(find("#board [role=tablist]"), (view) =>
    state.set({ view, isDeskOpen: false }),
  );
  state.watch(["view"], () => tabs.select(state.value.view));
  state.watch(["board", "view", "question", "reader", "cell", "isDeskOpen"], show);
  onThemeChange(() => {
    made.clear();
    show();
  });
  addEventListener("pagehide", () => state.set({ isDeskOpen: false }));

  let [key, isInAddress] = [membership("teaching")?.key, false];
  watchMemberships(() => {
    if (key !== membership("teaching")?.key) {
      key = membership("teaching")?.key;
      for (const each of [inks, made]) each.clear();
      state.set({ board: null, view: "join", cell: null, isDeskOpen: false });
      show();
    }
    // Until the board is shown, the address may hold an invitation.
    if (isInAddress || find("#board").hidden) return;
    isInAddress = true;
    keepInAddress(state, FIELDS);
  });

  for (const [i, each] of [...find("#whereabouts").children].entries())
    each.addEventListener("click", () => state.set({ question: i + 1 }));
  for (const [reader, each] of [...find("#class-scores").children].entries())
    each.addEventListener("click", () => state.set({ reader, cell: null }));
  // The second half of a double tap would undo the first, or land on whatever has just appeared.
  find("#board").addEventListener("click", (event) => event.detail > 1 && event.stopPropagation(), {
    capture: true,
  });
  onClick("#whole-wall", () => state.set({ cell: null }));
  onClick("#bring", bringEveryone);
  onClick("#ask-for-digits", askForDigits);
  onClick("#door", () => act("PATCH", "", { is_open: !state.value.board?.is_open }));
  onClick("#reveal", toggleAnswers);
  onClick("#teach-hands", teach);
  offerDesk();
  regularly("teaching", 500, refresh);
}
