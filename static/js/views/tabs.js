// A row of tabs, each of which shows one panel.

import { find } from "./dom.js";

export class Tabs {
  /** @param {HTMLElement} list @param {(name: string) => void} onChoose */
  constructor(list, onChoose) {
    this.tabs = [...list.querySelectorAll("button")];
    this.tabs.forEach((tab, position) => {
      tab.addEventListener("click", () => onChoose(tab.value));
      tab.addEventListener("keydown", ({ key }) => {
        const step = { ArrowLeft: -1, ArrowRight: 1 }[key];
        if (step) this.tabs.at((position + step) % this.tabs.length)?.focus();
      });
    });
  }

  /** @param {string | null | undefined} name */
  has(name) {
    return this.tabs.some((tab) => tab.value === name);
  }

  /** @param {string} name */
  select(name) {
    for (const tab of this.tabs) {
      tab.setAttribute("aria-selected", `${tab.value === name}`);
      find(`#${tab.getAttribute("aria-controls")}`).hidden = tab.value !== name;
    }
  }
}
