// What being in a class adds to every page. A learner follows the teacher's call, and says where
// they have got to. A teacher can call.

/** @import { News, Progress } from "../../lib/wire.js" */
import { pause, ROOT } from "../../connection.js";
import { inBrowser } from "../../storage.js";
import { find, onClick, reveal, setText } from "../../views/dom.js";
import { toast } from "../../views/notices.js";
import { record } from "../learn/record.js";
import { HERE, withOwnInk } from "../place.js";
import { askClass, membership, regularly, update, watchMemberships } from "./membership.js";

const FOR_LEARNERS = /^(learn(\/\d+|\/glossary)?|train|evaluate|class|)$/; // not the answer key
const OWN_ONLY = ["picture", "part", "projector"]; // of the teacher's address
const UNUSABLE = [413, 422]; // refusals that no retry can mend
let [lastSent, isPenDown] = ["", false];

async function penLifted() {
  while (isPenDown) await pause(200);
}

async function show() {
  if (isPenDown) await penLifted(); // the top bar may change its height
  const [teaching, joined] = [membership("teaching"), membership("joined")];
  reveal("#class-link", Boolean(teaching || joined) && HERE !== "class");
  reveal("#bring", Boolean(teaching) && FOR_LEARNERS.test(HERE));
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

async function sendProgress() {
  const now = progress();
  const text = `${membership("joined")?.key} ${JSON.stringify(now)}`;
  if (text !== lastSent) await askClass("joined", "/me", now, { method: "PUT" });
  lastSent = text;
}

async function sendDrawing() {
  const [drawing] = membership("joined")?.outbox ?? [];
  if (!drawing) return;
  const arrived = [];
  try {
    if (!(await askClass("joined", "/drawings", drawing))) return;
    arrived.push(drawing.label);
  } catch (/** @type {any} */ error) {
    if (!UNUSABLE.includes(error.status)) throw error;
    toast(`Your ${drawing.label} was not taken. ${error.message}`, "problem");
  }
  const { outbox = [], sent = [] } = membership("joined") ?? {};
  update("joined", {
    outbox: outbox.filter(({ label }) => label !== drawing.label),
    sent: [...new Set([...sent, ...arrived])],
  });
}

async function listen() {
  /** @type {News | null} */
  const news = await askClass("joined", "/me");
  if (!news) return;
  const { destination, model } = news;
  if (model !== membership("joined")?.model) update("joined", { model });
  if (!destination || destination.turn === membership("joined")?.turn || membership("teaching"))
    return;
  await penLifted();
  update("joined", { turn: destination.turn });
  if (HERE !== "class" || destination.address !== "class")
    location.assign(withOwnInk(destination.address));
}

/** @param {string} address From the top of the site. @param {string} news For the teacher. */
export async function call(address, news) {
  const destination = { address, turn: Date.now() };
  if (await askClass("teaching", "", { destination }, { method: "PATCH" })) toast(news);
}

function callHere() {
  const url = new URL(location.href);
  for (const name of OWN_ONLY) url.searchParams.delete(name);
  // Each learner keeps their own ink, so the teacher's is left out.
  const afterHash = new URLSearchParams(url.hash.slice(1));
  afterHash.delete("drawing");
  url.hash = `${afterHash}`;
  return call(url.href.slice(ROOT.href.length), "Everyone is on their way here.");
}

if (HERE !== "class") onClick("#bring", callHere); // the board has its own idea of "here"
for (const type of ["pointerdown", "pointerup", "pointercancel"]) {
  addEventListener(type, () => {
    isPenDown = type === "pointerdown";
  });
}
watchMemberships(show);
regularly("joined", 2000, listen);
regularly("joined", 200, sendProgress);
regularly("joined", 100, sendDrawing);
