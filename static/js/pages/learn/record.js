// How far the learner has come in the course. This browser keeps it.

import { inBrowser } from "../../storage.js";

const VERSION = 1;

/** @typedef {{ first?: number, choice?: number, done?: boolean }} Entry The first choice, and the latest. */

/** @returns {{ chapter: number | null, chapters: Record<string, Entry> }} */
export const record = () => inBrowser.recall("course") ?? { chapter: null, chapters: {} };

/** @param {number} chapter @param {Entry} news */
export function note(chapter, news = {}) {
  const { chapters } = record();
  const entry = { ...chapters[chapter], ...news };
  inBrowser.remember("course", {
    version: VERSION,
    chapter,
    chapters: { ...chapters, [chapter]: entry },
  });
  markDone();
}

export function markDone() {
  for (const each of document.querySelectorAll("[data-chapter]")) {
    const isDone = record().chapters[each.getAttribute("data-chapter") ?? ""]?.done;
    each.setAttribute("data-done", `${Boolean(isDone)}`);
  }
}
