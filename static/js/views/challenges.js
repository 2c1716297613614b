// The list of challenges: which are won and with what, and a hint for each near miss.

/** @import { Trophy } from "../lib/types.js" */
import { decode } from "../lib/drawing-code.js";
import { SIDE } from "../lib/raster.js";
import { find, setText } from "./dom.js";
import { toast } from "./notices.js";
import { picture, sketch } from "./paint.js";

const items = [...document.querySelectorAll("[data-challenge]")].map((element) => ({
  id: element.getAttribute("data-challenge") ?? "",
  element,
  part: (/** @type {string} */ selector) => find(selector, HTMLElement, element),
}));

/** @param {Record<string, Trophy>} won */
export function showProgress(won) {
  for (const { id, element, part } of items) {
    const trophy = won[id];
    element.setAttribute("data-done", `${Boolean(trophy)}`);
    part(".trophy").replaceChildren(trophy ? trophyPicture(trophy) : "");
  }
  const count = items.filter(({ id }) => won[id]).length;
  find("#reset", HTMLButtonElement).disabled = !count;
  for (const score of document.querySelectorAll(".score"))
    setText(score, `${count} of ${items.length}`);
}

/** @param {Trophy} trophy */
function trophyPicture(trophy) {
  return "drawing" in trophy
    ? sketch(decode(trophy.drawing) ?? [])
    : picture(trophy.pixels, [1, SIDE, SIDE]);
}

/** @param {Record<string, string>} hints */
export function showHints(hints) {
  for (const { id, part } of items) setText(part(".hint"), hints[id] ?? "");
  // The list may be out of sight. Flip's hint is left out: most second strokes earn one.
  const near = items.find(
    ({ id, element }) => hints[id] && id !== "flip" && element.getAttribute("data-done") !== "true",
  );
  setText("#near-miss", near ? `${near.part("h3").textContent}: ${hints[near.id]}` : "");
}

/** @param {string[]} ids */
export function celebrate(ids) {
  const fresh = items.filter(({ id }) => ids.includes(id));
  for (const { element } of fresh) element.classList.add("just-won");
  const all = items.every(({ element }) => element.getAttribute("data-done") === "true");
  const titles = fresh.map(({ part }) => part("h3").textContent).join(", ");
  toast(`★ Challenge won: ${titles}!${all ? " That is all of them." : ""}`, "win");
}
