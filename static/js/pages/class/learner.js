// A learner writes 0 to 9 for the class.

/** @import { Stroke } from "../../lib/types.js" */
import { LIMITS } from "../../lib/limits.js";
import { rasterize } from "../../lib/raster.js";
import { find, make, onClick, reveal, setText } from "../../views/dom.js";
import { announce, toast } from "../../views/notices.js";
import { withOwnInk } from "../place.js";
import { sidePad } from "../side-pad.js";
import { askClass, membership, memberships, update } from "./membership.js";

const DIGITS = [..."0123456789"];

export function offerDigits() {
  const { pad, replace } = sidePad("class-pad", "#clear-class-pad");
  /** Those that the server has, and those on their way to it. @type {Set<string>} */
  let written = new Set();
  let knownFor = "";
  const next = () => DIGITS.find((digit) => !written.has(digit));

  async function show() {
    const joined = membership("joined");
    if (!joined) return;
    if (knownFor !== joined.key) {
      [written, knownFor] = [new Set(), joined.key];
      find("#send", HTMLButtonElement).disabled = true;
      const waiting = joined.outbox?.map(({ label }) => label) ?? [];
      written = new Set([
        ...waiting,
        ...((await askClass("joined", "/me/drawings"))?.labels ?? []),
      ]);
      find("#send", HTMLButtonElement).disabled = false;
    }
    const waiting = membership("joined")?.outbox?.map(({ label }) => label) ?? [];
    const marks = DIGITS.map((digit) => {
      const status = waiting.includes(digit)
        ? "sending"
        : written.has(digit)
          ? "sent"
          : digit === next()
            ? "next"
            : "to-come";
      return make(
        "li",
        { class: status },
        digit,
        make("span", { class: "unseen" }, ` ${status.replace("-", " ")}`),
      );
    });
    find("#digits").replaceChildren(...marks);
    setText("#own-class", joined.code);
    setText(
      "#asked",
      next()
        ? `Write ${next() === "8" ? "an" : "a"} ${next()}, in your own way`
        : waiting.length
          ? "Sending…"
          : "Thank you! All ten are in.",
    );
    reveal("#writing", Boolean(next()));
    reveal("#class-model", Boolean(joined.model));
    find("#class-model", HTMLAnchorElement).href = withOwnInk(`?model=${joined.model}`).href;
  }

  onClick("#send", () => {
    const [label, joined] = [next(), membership("joined")];
    if (!label || !joined) return;
    if (!pad.strokes.length) return toast(`Write your ${label} on the pad first.`);
    const strokes = thinned(pad.strokes);
    written.add(label);
    // It waits in this browser until the server has acknowledged it, so no reload can lose it.
    update("joined", {
      outbox: [
        ...(joined.outbox ?? []),
        { label, strokes, pixels: Array.from(rasterize(strokes)) },
      ],
    });
    replace([]);
    announce(find("#asked").textContent ?? "");
  });
  memberships.addEventListener("change", show);
  show();
}

/** @param {Stroke[]} strokes */
function thinned(strokes) {
  const every = Math.ceil(strokes.flat().length / (LIMITS.classPoints - 2 * LIMITS.strokes));
  return strokes.map((stroke) =>
    stroke.filter((_, i) => i % every === 0 || i === stroke.length - 1),
  );
}
