// Passing remarks: to everyone, or to a screen reader alone.

import { button, find, make } from "./dom.js";

const SECONDS = { note: 4.5, win: 4.5, lasting: 10, problem: 60, undo: 12, done: 12 };
let timer = 0;

/** @param {string} text */
export function announce(text) {
  find("#announcer").replaceChildren(make("p", {}, text));
}

// Whoever moves on has read it.
addEventListener("pointerdown", ({ target }) => {
  const problem = document.querySelector("#toast .problem");
  if (target !== problem) problem?.remove();
});

/** @param {string} text @param {keyof typeof SECONDS} mood @param {(Node | string)[]} more */
export function toast(text, mood = "note", ...more) {
  find("#toast").replaceChildren(make("p", { class: mood }, text, ...more));
  clearTimeout(timer);
  timer = setTimeout(dismissToast, 1000 * SECONDS[mood]);
}

export function dismissToast() {
  find("#toast").replaceChildren();
}

/** Says what one tap has just removed, with the way to get it back. @param {string} text @param {() => void} undo */
export function offerUndo(text, undo) {
  const onUndo = () => {
    dismissToast();
    undo();
  };
  toast(text, "undo", button({}, onUndo, "Undo"));
}
