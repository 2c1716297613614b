// The Class page: the way in, and then a learner's digits or a teacher's board.

import "../shell.js";
import "./bar.js";
import { ask, pause } from "../../connection.js";
import { inTab } from "../../storage.js";
import { find, onClick, reveal, setText } from "../../views/dom.js";
import { offerDigits } from "./learner.js";
import { askClass, membership, memberships, newKey, update } from "./membership.js";
import { offerBoard } from "./teacher.js";

const query = new URLSearchParams(location.search);
const field = find("#class-code", HTMLInputElement);
const invited = {
  code: query.get("join") ?? "",
  invitation: new URLSearchParams(location.hash.slice(1)).get("invitation"),
};
const typedCode = () => field.value.toUpperCase().replace(/[^A-Z0-9]/g, "");
field.value = invited.code;

function show() {
  const [teaching, joined] = [membership("teaching"), membership("joined")];
  // A link to a class is a learner's way in, even in a browser that knows another class.
  const isInvited = invited.code && invited.code !== joined?.code;
  const view = isInvited
    ? "entrance"
    : teaching && !(invited.code && joined)
      ? "board"
      : joined
        ? "learner"
        : "entrance";
  for (const name of ["entrance", "board", "learner"]) reveal(`#${name}`, name === view);
  reveal("#for-teachers", !invited.code);
}

/** The same key until it has been used, so that a second tap or a reload makes nothing twice. @param {string} use */
function keyFor(use) {
  inTab.remember(`key.${use}`, inTab.recall(`key.${use}`) ?? newKey());
  return /** @type {string} */ (inTab.recall(`key.${use}`));
}

async function start() {
  const { code, key } = await ask("api/classes", { key: keyFor("teaching") });
  update("teaching", { code, key });
  inTab.remember("key.teaching", null);
}

async function join() {
  const code = typedCode();
  const body = { key: keyFor(code), invitation: code === invited.code ? invited.invitation : null };
  const { key } = await ask(`api/classes/${code}/learners`, body, { patience: 12_000 });
  if (membership("joined")?.key === key) return;
  update("joined", null);
  invited.code &&= code;
  update("joined", { code, key });
  inTab.remember(`key.${code}`, null);
}

/** Shows a number for the teacher to type on the board, and waits until they have. */
async function pair() {
  const [code, key] = [typedCode(), keyFor("teaching")];
  if (!field.reportValidity() || !find("#pairing").hidden) return;
  try {
    for (;;) {
      const { number, paired } = await ask(
        `api/classes/${code}/pairing`,
        {},
        { key, patience: 12_000 },
      );
      if (paired) break;
      setText("#pairing-number", `${number.slice(0, 4)} ${number.slice(4)}`);
      reveal("#pairing", true);
      await pause(1000);
    }
  } finally {
    reveal("#pairing", false);
  }
  inTab.remember("key.teaching", null);
  inTab.remember("desk", true);
  update("teaching", { code, key });
}

onClick("#start-class", start);
onClick("#pair", pair);
find("#join-form").addEventListener("submit", async (event) => {
  event.preventDefault();
  await join();
});
onClick("#leave", async () => {
  if (!confirm("Leave the class? Your drawings and answers will be deleted from it.")) return;
  await askClass("joined", "/me", undefined, { method: "DELETE" });
  update("joined", null);
});
memberships.addEventListener("change", show);
addEventListener("storage", show);
show();
offerDigits();
offerBoard();
// "Start a class" on another page. It is not in the address, so no link can start one.
if (inTab.recall("start-class")) {
  inTab.remember("start-class", null);
  if (!membership("teaching")) start();
}
