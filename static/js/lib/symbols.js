// A learner's own symbols, as they are stored in the browser and saved to a file.

/** @import { OwnSymbol } from "./types.js" */
import { decode } from "./drawing-code.js";
import { LIMITS } from "./limits.js";

/** What a newcomer's list starts with. @returns {OwnSymbol[]} */
export const starters = () => ["circle", "star"].map((name) => ({ name, drawings: [] }));
const VERSION = 1;

/** @param {OwnSymbol[]} symbols */
export function toDocument(symbols) {
  return { digitlens: "symbols", version: VERSION, symbols };
}

/** @param {any} document @returns {OwnSymbol[]} @throws {Error} Saying what is wrong with it. */
export function fromDocument(document) {
  if (document?.digitlens !== "symbols")
    throw new Error("That is not a file of Digitlens symbols.");
  if (document.version > VERSION) throw new Error("That file is from a newer Digitlens.");
  const isDrawing = (/** @type {unknown} */ code) =>
    typeof code === "string" && decode(code)?.length;
  const isSymbol = (/** @type {any} */ each) =>
    typeof each?.name === "string" &&
    Array.isArray(each.drawings) &&
    each.drawings.every(isDrawing);
  if (!Array.isArray(document.symbols) || !document.symbols.every(isSymbol)) {
    throw new Error("That file of symbols is damaged.");
  }
  return document.symbols;
}

/**
 * Adds to the drawings that are there, and never replaces one.
 * @param {OwnSymbol[]} ours @param {OwnSymbol[]} theirs
 * @throws {Error} If together they are past a limit.
 */
export function merge(ours, theirs) {
  const isUntouched = JSON.stringify(ours) === JSON.stringify(starters());
  const merged = structuredClone(isUntouched ? [] : ours);
  const unmatched = new Set(merged);
  for (const { name, drawings } of theirs) {
    // A symbol is known by its name or by a drawing. Each of ours answers to one of theirs.
    const same = [...unmatched].find((symbol) =>
      name && symbol.name
        ? symbol.name === name
        : drawings.some((code) => symbol.drawings.includes(code)) ||
          !(name || symbol.name || drawings.length || symbol.drawings.length),
    );
    if (same) {
      unmatched.delete(same);
      same.name ||= name.slice(0, LIMITS.nameLength);
    }
    if (same) same.drawings.push(...drawings.filter((code) => !same.drawings.includes(code)));
    else merged.push({ name: name.slice(0, LIMITS.nameLength), drawings: [...drawings] });
  }
  if (
    merged.length > LIMITS.symbols ||
    merged.some((each) => each.drawings.length > LIMITS.drawings)
  ) {
    throw new Error(
      `There is room for ${LIMITS.symbols} symbols of ${LIMITS.drawings} drawings each. Remove some first.`,
    );
  }
  return merged;
}

/** Why these cannot be trained on yet, if there is a reason. @param {OwnSymbol[]} symbols */
export function whatIsMissing(symbols) {
  const names = symbols.map((symbol) => symbol.name.trim());
  if (symbols.length < 2) return "Draw at least two different symbols first.";
  if (names.includes("")) return "Give every symbol a name.";
  if (new Set(names).size < names.length) return "Two symbols have the same name.";
  const short = symbols.find((symbol) => symbol.drawings.length < LIMITS.fewestDrawings);
  return short
    ? `Draw “${short.name}” at least ${LIMITS.fewestDrawings} times. Ten is better.`
    : null;
}
