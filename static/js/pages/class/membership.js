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
 * @property {string[]} [sent] The digits that it has.
 * @property {string | null} [model] The class's own.
 * @property {boolean} [isPhone] A teacher's second device, which is not on the projector.
 *
 * @typedef {"teaching" | "joined"} Role
 */

const VERSION = 1;
const GONE = {
  teaching: "That class has ended.",
  joined: "You are no longer in a class: it has ended, or you were removed.",
};

const changes = new EventTarget();

/** Runs now, and on any change in this tab or another. @param {() => void} listener */
export function watchMemberships(listener) {
  changes.addEventListener("change", listener);
  addEventListener("storage", listener);
  addEventListener("pageshow", listener); // Back can bring a page that has slept through changes
  listener();
}

/** @param {Role} role @returns {Membership | null} */
export const membership = (role) => inBrowser.recall(role);

/** @param {Role} role @param {Membership | null} value Null forgets it. */
export function setMembership(role, value) {
  inBrowser.remember(role, value && { ...value, version: VERSION });
  changes.dispatchEvent(new Event("change"));
}

/** @param {Role} role @param {Partial<Membership>} news */
export function update(role, news) {
  const now = membership(role);
  if (now) setMembership(role, { ...now, ...news });
}

/** Made here, so that a request which is sent twice still makes one class, or one learner. */
export function newKey() {
  return Array.from(crypto.getRandomValues(new Uint8Array(20)), (byte) =>
    byte.toString(16).padStart(2, "0"),
  ).join("");
}

/**
 * Null if this browser is not in that class by the time of the reply.
 * @param {Role} role @param {string} path @param {object} [body] @param {Options} [options]
 */
export async function askClass(role, path, body, options) {
  const { code, key } = membership(role) ?? {};
  const isWanted = () => Boolean(key) && membership(role)?.key === key;
  try {
    const reply = await ask(`api/classes/${code}${path}`, body, { ...options, key, isWanted });
    return isWanted() ? reply : null;
  } catch (error) {
    if (!isWanted()) return null;
    // Only the server's own word counts: a proxy that is set up anew may say 404 as well.
    const isOut =
      error instanceof Refusal && /^(There is no class|That key is not)/.test(error.message);
    if (!isOut) throw error;
    setMembership(role, null);
    toast(GONE[role], "lasting");
    return null;
  }
}

/**
 * Does this again and again, for as long as the role is held and the page can be seen.
 * @param {Role} role @param {number} milliseconds @param {() => Promise<unknown>} task
 */
export async function regularly(role, milliseconds, task) {
  for (;;) {
    if (membership(role) && !document.hidden) await task().catch(() => pause(3000));
    await pause(milliseconds);
  }
}
