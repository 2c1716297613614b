// The classes that this browser is in, and the way to ask about them.

/** @import { Options } from "../../connection.js" */
/** @import { Drawing } from "../../lib/wire.js" */
import { ask, pause, Refusal } from "../../connection.js";
import { inBrowser } from "../../storage.js";
import { toast } from "../../views/notices.js";

/**
 * @typedef {object} Membership
 * @property {string} code
 * @property {string} key
 * @property {number} [turn] Of the last call from the teacher that was followed.
 * @property {Drawing[]} [outbox] Drawings that the server has not acknowledged yet.
 * @property {string} [model] The class's own.
 *
 * @typedef {"teaching" | "joined"} Role
 */

const VERSION = 1;
const GONE = {
  teaching: "That class has ended.",
  joined: "You are no longer in a class: it has ended, or you were removed.",
};

/** Fires "change". */
export const memberships = new EventTarget();

/** @param {Role} role @returns {Membership | null} */
export const membership = (role) => inBrowser.recall(role);

/** @param {Role} role @param {Partial<Membership> | null} changes Null forgets it. */
export function update(role, changes) {
  inBrowser.remember(role, changes && { ...membership(role), ...changes, version: VERSION });
  memberships.dispatchEvent(new Event("change"));
}

/** Made here, so that a request which is sent twice still makes one class, or one learner. */
export function newKey() {
  return Array.from(crypto.getRandomValues(new Uint8Array(20)), (byte) =>
    byte.toString(16).padStart(2, "0"),
  ).join("");
}

/** @param {Role} role @param {string} path @param {object} [body] @param {Options} [options] */
export async function askClass(role, path, body, options) {
  const { code, key } = membership(role) ?? {};
  try {
    return await ask(`api/classes/${code}${path}`, body, { ...options, key });
  } catch (error) {
    // Only the server's own word counts: a proxy that is set up anew may say 404 as well.
    const isOut =
      error instanceof Refusal && /^(There is no class|That key is not)/.test(error.message);
    if (!isOut) throw error;
    if (membership(role)?.key === key) {
      update(role, null);
      toast(GONE[role], "lasting");
    }
    return null;
  }
}

/** Does this again and again, for as long as the role is held and the page can be seen.
 * @param {Role} role @param {number} milliseconds @param {() => Promise<unknown>} task */
export async function regularly(role, milliseconds, task) {
  for (;;) {
    if (membership(role) && !document.hidden) await task().catch(() => {});
    await pause(milliseconds);
  }
}
