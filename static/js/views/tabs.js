// A row of tabs, each of which shows one panel.

import { find } from "./dom.js";

export class Tabs {
  /** @param {HTMLElement} list @param {(name: string) => void} onChoose */
  constructor(list, onChoose) {
    this.tabs = [...list.querySelectorAll("button")];
    this.tabs.forEach((tab) => {
      tab.addEventListener("click", () => onChoose(tab.value));
      tab.addEventListener("keydown", ({ key }) => {
        const step = { ArrowLeft: -1, ArrowRight: 1 }[key];
        const shown = this.tabs.filter((each) => each.offsetWidth);
        if (step) shown.at((shown.indexOf(tab) + step) % shown.length)?.focus();
      });
    });
  }

  /** @param {string} name */
  select(name) {
    for (const tab of this.tabs) {
      tab.setAttribute("aria-selected", `${tab.value === name}`);
      find(`#${tab.getAttribute("aria-controls")}`).hidden = tab.value !== name;
    }
  }
}
