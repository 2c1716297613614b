// What a teacher's page shows, and keeping it in step with the server.

/** @import { Stroke } from "../../lib/types.js" */
/** @import { Board, Ink, Unchanged } from "../../lib/wire.js" */
import { readPair, whole, word, writePair } from "../../lib/address.js";
import { Store } from "../../lib/store.js";
import { find } from "../../views/dom.js";
import { valueInAddress } from "../place.js";
import { askClass } from "./membership.js";

const chapter = whole(1, find("#questions").children.length);

export const FIELDS = {
  view: word("join", /^(join|course|hands|desk)$/),
  question: { ...chapter, read: (/** @type {string} */ text) => chapter.read(text) || undefined },
  reader: whole(1, 2), // a place in the board's `scores`
  cell: { usual: /** @type {number[] | null} */ (null), read: readPair, write: writePair },
};

export const state = new Store({
  ...valueInAddress(FIELDS),
  board: /** @type {Board | null} */ (null),
  // It is not in the address, so that neither Back nor a reload puts the desk on a projector.
  isDeskOpen: false,
});

/** Each drawing's strokes, by its id. They never change, so each is fetched once. @type {Map<number, Stroke[]>} */
export const inks = new Map();

const known = () => state.value.board?.version ?? -1;

export async function refresh() {
  /** @type {Board | Unchanged | null} */
  const board = await askClass("teaching", `/board?known=${known()}`);
  if (!board || !("drawings" in board)) return;
  for (const { id } of board.drawings) {
    if (inks.has(id)) continue;
    /** @type {Ink[] | null} */
    const more = await askClass("teaching", `/drawings?after=${id - 1}`);
    if (!more) return;
    for (const each of more) inks.set(each.id, each.strokes);
  }
  if (board.version > known()) state.set({ board }); // unless a later reply has overtaken it
}

/** @param {string} method @param {string} path @param {object} [body] @param {number} [patience] */
export async function act(method, path, body, patience) {
  await askClass("teaching", path, body, { method, patience });
  await refresh();
}
