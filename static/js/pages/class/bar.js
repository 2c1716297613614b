// What being in a class adds to every page. A learner follows the teacher's call, and says where
// they have got to. A teacher can call.

/** @import { News, Progress } from "../../lib/wire.js" */
import { pause, ROOT } from "../../connection.js";
import { inBrowser } from "../../storage.js";
import { find, onClick, reveal, setText } from "../../views/dom.js";
import { toast } from "../../views/notices.js";
import { record } from "../learn/record.js";
import { HERE, withOwnInk } from "../place.js";
import { askClass, membership, memberships, regularly, update } from "./membership.js";

const OWN_ONLY = ["picture", "part", "projector"]; // of the teacher's address
let [lastSent, isPenDown] = ["", false];

function show() {
  const [teaching, joined] = [membership("teaching"), membership("joined")];
  reveal("#class-link", Boolean(teaching || joined));
  reveal("#bring", Boolean(teaching));
  setText("#class-link span", teaching ? "Board" : "Class");
  find("#class-link").title = `Class ${(teaching ?? joined)?.code}`;
  document.body.classList.toggle("in-class", Boolean(teaching || joined));
}

/** @returns {Progress} */
function progress() {
  const { chapter, chapters } = record();
  const answers = Object.entries(chapters).flatMap(([number, { first }]) =>
    first === undefined ? [] : [[Number(number), first]],
  );
  return { chapter, answers, won: Object.keys(inBrowser.recall("progress")?.won ?? {}) };
}

async function sendNews() {
  const now = progress();
  const text = `${membership("joined")?.key} ${JSON.stringify(now)}`;
  if (text !== lastSent) await askClass("joined", "/me", now, { method: "PUT" });
  lastSent = text;
}

async function sendDrawings() {
  const [drawing] = membership("joined")?.outbox ?? [];
  if (!drawing) return;
  await askClass("joined", "/drawings", drawing).catch((error) => {
    if (error.status === 429) throw error;
    toast(error.message, "problem");
  });
  const outbox = membership("joined")?.outbox?.filter(
    (each) => JSON.stringify(each) !== JSON.stringify(drawing),
  );
  if (outbox) update("joined", { outbox });
  await sendDrawings();
}

async function listen() {
  /** @type {News | null} */
  const news = await askClass("joined", "/me");
  if (!news) return;
  if ((news.model ?? undefined) !== membership("joined")?.model)
    update("joined", { model: news.model ?? undefined });
  const { destination } = news;
  if (!destination || destination.turn === membership("joined")?.turn || membership("teaching"))
    return;
  while (isPenDown) await pause(200);
  update("joined", { turn: destination.turn });
  location.assign(withOwnInk(destination.address));
}

onClick("#bring", async () => {
  const url = new URL(location.href);
  for (const name of OWN_ONLY) url.searchParams.delete(name);
  // Each learner keeps their own ink, so the teacher's is left out.
  const afterHash = new URLSearchParams(url.hash.slice(1));
  afterHash.delete("drawing");
  url.hash = `${afterHash}`;
  const isKnown = /^(learn\/\d+|train|evaluate|)$/.test(HERE);
  const address = isKnown
    ? url.href.slice(ROOT.href.length)
    : HERE === "class"
      ? "class"
      : "learn/1";
  if (
    await askClass(
      "teaching",
      "",
      { destination: { address, turn: Date.now() } },
      { method: "PATCH" },
    )
  ) {
    toast(
      HERE === "class"
        ? "Everyone is being asked for their digits."
        : "Everyone is on their way here.",
    );
  }
});

for (const type of ["pointerdown", "pointerup", "pointercancel"]) {
  addEventListener(type, () => {
    isPenDown = type === "pointerdown";
  });
}
memberships.addEventListener("change", show);
addEventListener("storage", show);
show();
regularly("joined", 1500, listen);
regularly("joined", 250, sendNews);
regularly("joined", 100, sendDrawings);
