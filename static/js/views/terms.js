// A tap on a term of the glossary shows its meaning.

import { find, make } from "./dom.js";

export function explainTerms() {
  const note = find("#meaning");
  /** @type {Element | null} */
  let open = null;

  /** @param {Element | null} term */
  function show(term) {
    open?.setAttribute("aria-expanded", "false");
    open = term;
    note.replaceChildren();
    if (!(term instanceof HTMLElement)) return;
    term.setAttribute("aria-expanded", "true");
    const words = make(
      "p",
      {},
      make("b", {}, `${term.dataset.term}: `),
      term.dataset.meaning ?? "",
    );
    note.append(words);
    const { left, top, bottom } = term.getBoundingClientRect();
    const { clientWidth, clientHeight } = document.documentElement;
    const fitsBelow = bottom + words.offsetHeight + 12 < clientHeight;
    note.style.left = `${scrollX + Math.max(8, Math.min(left, clientWidth - words.offsetWidth - 8))}px`;
    note.style.top = `${scrollY + (fitsBelow ? bottom + 6 : top - words.offsetHeight - 6)}px`;
  }

  addEventListener("click", ({ target }) => {
    const term = target instanceof Element ? target.closest(".term") : null;
    show(term === open ? null : term);
  });
  addEventListener("keydown", ({ key }) => key === "Escape" && show(null));
}
