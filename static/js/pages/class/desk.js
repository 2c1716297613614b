// The desk, which is not for the projector: drawings are looked at here before they reach the wall.

/** @import { Listed } from "../../lib/wire.js" */
import { arrange, once } from "../../views/board.js";
import { button, download, find, make, onClick, reveal, setText } from "../../views/dom.js";
import { toast } from "../../views/notices.js";
import { sketch } from "../../views/paint.js";
import { askClass, membership, setMembership } from "./membership.js";
import { act, inks, state } from "./state.js";

const MARKS = { waiting: "new", shown: "on", hidden: "off" };

const drawings = () => state.value.board?.drawings ?? [];
/** @param {number} [learner] Everyone's, if left out. */
const waiting = (learner) =>
  drawings().filter((each) => each.status === "waiting" && (!learner || each.learner === learner));

/** @param {{ id: number }[]} some @param {Listed["status"]} status */
const moderate = (some, status) =>
  act("PATCH", "/drawings", { ids: some.map(({ id }) => id), status });

/** @param {Listed} drawing */
function tileFor({ id, label, status }) {
  // A second tap only makes it wait again, so no slip of a finger can put it on the wall.
  const toggle = () => {
    const isHidden = drawings().find((each) => each.id === id)?.status === "hidden";
    return moderate([{ id }], isHidden ? "waiting" : "hidden");
  };
  const tile = once(`desk ${id}`, () =>
    button({ class: "tile" }, toggle, sketch(inks.get(id) ?? []), make("b")),
  );
  tile.dataset.status = status;
  setText(tile.children[1], `${label}: ${MARKS[status]}`);
  return tile;
}

/** @param {number} learner */
function rowFor(learner) {
  const remove = () =>
    confirm(`Remove learner ${learner}, and delete all their drawings?`) &&
    act("DELETE", `/learners/${learner}`);
  const row = once(`learner ${learner}`, () =>
    make(
      "li",
      {},
      make("h2", {}, `Learner ${learner}`),
      button({ class: "quiet" }, remove, "Remove"),
      button({ class: "primary" }, () => moderate(waiting(learner), "shown"), "Let these on"),
      make("div", { class: "gallery" }),
    ),
  );
  find(".primary", HTMLButtonElement, row).disabled = !waiting(learner).length;
  const own = drawings().filter((each) => each.learner === learner);
  arrange(find(".gallery", HTMLElement, row), own.map(tileFor));
  return row;
}

export function showDesk() {
  const { board, view, isDeskOpen } = state.value;
  const isOpen = view === "desk" && Boolean(isDeskOpen || membership("teaching")?.isPhone);
  const count = waiting().length;
  setText("#desk-tab", count ? `Desk (${count})` : "Desk");
  reveal("#curtain", !isOpen);
  reveal("#desk", isOpen);
  reveal("#nobody", !board?.learners.length);
  reveal("#let-all", count > 0);
  setText("#let-all", `Let all ${count} onto the wall`);
  // Drawings that have not been let through are not even in the page, unless the desk is open.
  arrange(find("#desk-list"), isOpen && board ? board.learners.map(rowFor) : []);
}

export function offerDesk() {
  onClick("#open-desk", () => state.set({ isDeskOpen: true }));
  onClick("#let-all", () => moderate(waiting(), "shown"));
  for (const each of document.querySelectorAll(".use-phone"))
    each.addEventListener("click", () => find("#pair-dialog", HTMLDialogElement).showModal());
  onClick("#close-pairing", () => find("#pair-dialog", HTMLDialogElement).close());
  find("#pair-form").addEventListener("submit", async (event) => {
    event.preventDefault();
    const field = find("#pair-number", HTMLInputElement);
    const pairing = field.value.replace(/\D/g, "");
    field.value = "";
    find("#pair-dialog", HTMLDialogElement).close();
    await act("PATCH", "", { pairing });
    toast("If the number was right, your phone now shows the desk.");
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
    if (!(await askClass("teaching", "", undefined, { method: "DELETE" }))) return;
    setMembership("teaching", null);
    toast("The class has ended, and its drawings are deleted.");
  });
}
