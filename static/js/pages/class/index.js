// The Class page: the way in, and then a learner's digits or a teacher's board.

import "../shell.js";
import { ask, pause } from "../../connection.js";
import { inTab } from "../../storage.js";
import { find, onClick, reveal, setText } from "../../views/dom.js";
import { dismissToast } from "../../views/notices.js";
import { offerDigits } from "./learner.js";
import { membership, newKey, setMembership, watchMemberships } from "./membership.js";
import { offerBoard } from "./teacher.js";

const PATIENCE = 12_000; // after wrong codes, the server makes everyone with only a code wait

const field = find("#class-code", HTMLInputElement);
/** @param {string} text */
const asCode = (text) => text.toUpperCase().replace(/[^A-Z0-9]/g, "");
const invitation = new URLSearchParams(location.hash.slice(1)).get("invitation");
let invitedTo = asCode(new URLSearchParams(location.search).get("join") ?? "");
field.value = invitedTo;

function view() {
  const joined = membership("joined");
  // A link to a class is a learner's way in, even in a browser that knows another class.
  if (invitedTo) return invitedTo === joined?.code ? "learner" : "entrance";
  if (membership("teaching")) return "board";
  return joined ? "learner" : "entrance";
}

function show() {
  for (const name of ["entrance", "board", "learner"]) reveal(`#${name}`, name === view());
  reveal("#for-starting", !invitedTo);
}

/** The same until it is used, so that a second tap or a reload makes nothing twice. @param {string} use */
function keyFor(use) {
  inTab.remember(`key.${use}`, inTab.recall(`key.${use}`) ?? newKey());
  return /** @type {string} */ (inTab.recall(`key.${use}`));
}

async function start() {
  if (membership("teaching")) return;
  const { code, key } = await ask("api/classes", { key: keyFor("teaching") });
  setMembership("teaching", { code, key });
  inTab.remember("key.teaching", null);
}

async function join() {
  const code = asCode(field.value);
  if (membership("joined")?.code !== code) {
    const body = { key: keyFor(code), invitation: code === invitedTo ? invitation : null };
    const { key } = await ask(`api/classes/${code}/learners`, body, { patience: PATIENCE });
    if (membership("joined")?.key !== key) setMembership("joined", { code, key });
    inTab.remember(`key.${code}`, null);
  }
  invitedTo &&= code;
  dismissToast(); // of a wrong code before
  show();
}

/** Shows a number for the teacher to type on the board, and waits until they have. */
async function pair() {
  const control = find("#pair", HTMLButtonElement);
  if (!field.reportValidity()) return;
  const [code, key] = [asCode(field.value), keyFor("phone")];
  control.disabled = true;
  try {
    while (view() === "entrance") {
      const reply = await ask(`api/classes/${code}/pairing`, {}, { key, patience: PATIENCE });
      if (reply.paired) {
        inTab.remember("key.phone", null);
        setMembership("teaching", { code, key, isPhone: true });
        return location.replace("class?view=desk");
      }
      setText("#pairing-number", reply.number.replace(/..../, "$& "));
      reveal("#pairing", true);
      await pause(1000);
    }
  } finally {
    reveal("#pairing", false);
    control.disabled = false;
  }
}

onClick("#start-class", start);
onClick("#pair", pair);
find("#join-form").addEventListener("submit", async (event) => {
  event.preventDefault();
  await join();
});
watchMemberships(show);
offerDigits();
offerBoard();
// "Start a class" on another page. It is not in the address, so no link can start one.
if (inTab.recall("start-class")) {
  inTab.remember("start-class", null);
  start();
}
