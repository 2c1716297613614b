// A learner writes 0 to 9 for the class.

/** @import { Stroke } from "../../lib/types.js" */
import { LIMITS } from "../../lib/limits.js";
import { rasterize } from "../../lib/raster.js";
import { find, onClick, reveal, setText } from "../../views/dom.js";
import { announce } from "../../views/notices.js";
import { withOwnInk } from "../place.js";
import { sidePad } from "../side-pad.js";
import { askClass, membership, setMembership, update, watchMemberships } from "./membership.js";

/** By digit: "sent", "sending", "next" or "later". */
function statuses() {
  const { sent = [], outbox = [] } = membership("joined") ?? {};
  const all = [..."0123456789"].map((digit) => {
    if (sent.includes(digit)) return "sent";
    return outbox.some(({ label }) => label === digit) ? "sending" : "later";
  });
  return all.map((status, digit) => (digit === all.indexOf("later") ? "next" : status));
}

function show() {
  const joined = membership("joined");
  if (!joined) return;
  const all = statuses();
  const next = all.indexOf("next");
  find("#digits")
    .querySelectorAll("li")
    .forEach((mark, digit) => {
      mark.className = all[digit];
      setText(mark.children[0], all[digit]);
    });
  const ending = all.includes("sending") ? "Sending…" : "Thank you! All ten are in.";
  setText("#asked", next < 0 ? ending : `Write ${next === 8 ? "an" : "a"} ${next}, your own way`);
  setText("#own-class", joined.code);
  reveal("#writing", next >= 0);
  reveal("#class-model", Boolean(joined.model));
  find("#class-model", HTMLAnchorElement).href = withOwnInk(`?model=${joined.model}`).href;
}

export function offerDigits() {
  const send = find("#send", HTMLButtonElement);
  const allowSending = () => Object.assign(send, { disabled: !pad.strokes.length });
  const { pad, replace } = sidePad("class-pad", "#clear-class-pad", allowSending);
  allowSending();

  onClick("#send", () => {
    const next = statuses().indexOf("next");
    if (next < 0 || !pad.strokes.length) return;
    const strokes = thinned(pad.strokes);
    const drawing = { label: `${next}`, strokes, pixels: Array.from(rasterize(strokes)) };
    // It waits in this browser until the server has acknowledged it, so no reload can lose it.
    update("joined", { outbox: [...(membership("joined")?.outbox ?? []), drawing] });
    replace([]);
    find("#class-pad canvas").focus({ preventScroll: true });
    announce(find("#asked").textContent ?? "");
  });
  onClick("#leave", async () => {
    if (!confirm("Leave the class? Your drawings and answers will be deleted from it.")) return;
    if (await askClass("joined", "/me", undefined, { method: "DELETE" }))
      setMembership("joined", null);
    replace([]);
  });
  watchMemberships(show);
}

/** With few enough points for the server. @param {Stroke[]} strokes */
function thinned(strokes) {
  const every = Math.ceil(strokes.flat().length / (LIMITS.classPoints - 2 * LIMITS.strokes));
  return strokes.map((stroke) =>
    stroke.filter((_, i) => i % every === 0 || i === stroke.length - 1),
  );
}
