// What every page has: notices, the glossary, the QR code, and the bar of a class that one is in.

import { Abandoned, connection, ROOT, trouble } from "../connection.js";
import { inBrowser, inTab } from "../storage.js";
import { find, onClick, setText } from "../views/dom.js";
import { toast } from "../views/notices.js";
import { explainTerms } from "../views/terms.js";
import { updateLinks } from "./place.js";

/** Where others reach this site, if they can. */
export const joinUrl = document.body.dataset.join
  ? new URL(document.body.dataset.join, location.href)
  : null;

connection.addEventListener("change", () => setText("#offline", trouble()));

// Whatever the server refuses is told to the learner in the server's own words.
addEventListener("unhandledrejection", (event) => {
  event.preventDefault();
  if (!(event.reason instanceof Abandoned)) toast(event.reason.message, "problem");
});

/** @param {string} text */
export const qrCode = (text) => new URL(`qr.svg?${new URLSearchParams({ text })}`, ROOT).href;

if (joinUrl && document.querySelector("#invite")) {
  onClick("#invite", () => {
    find("#qr", HTMLImageElement).src = qrCode(joinUrl.href);
    setText("#join-address", joinUrl.href);
    find("#join", HTMLDialogElement).showModal();
  });
}
onClick("#go-start-class", () => inTab.remember("start-class", true));
document.querySelector("#print")?.addEventListener("click", () => print());

explainTerms();
updateLinks();
if (inBrowser.recall("joined") || inBrowser.recall("teaching")) import("./class/bar.js");
