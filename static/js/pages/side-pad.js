// A pad other than the exhibit's. Its ink outlasts a reload, and Clear can be undone.

import { decode, encode } from "../lib/drawing-code.js";
import { inTab } from "../storage.js";
import { find, onClick } from "../views/dom.js";
import { offerUndo } from "../views/notices.js";
import { Pad } from "../views/pad.js";

/** @param {string} id @param {string} clearer A selector. @param {(hasLifted: boolean) => void} onChange */
export function sidePad(id, clearer, onChange = () => {}) {
  function keep() {
    inTab.remember(`ink.${id}`, pad.strokes.length ? encode(pad.strokes) : null);
    onChange(true);
  }

  /** @param {Pad["strokes"]} strokes */
  function replace(strokes) {
    pad.replace(strokes);
    keep();
  }

  const pad = new Pad(find(`#${id}`), {
    onInk: () => onChange(false),
    onLift: keep,
    onRetract: keep,
  });
  pad.replace(decode(inTab.recall(`ink.${id}`) ?? "") ?? []);
  onClick(clearer, () => {
    const { strokes } = pad;
    replace([]);
    if (strokes.length) offerUndo("The pad is cleared.", () => replace(strokes));
  });
  return { pad, replace };
}
