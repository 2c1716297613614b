// What the browser keeps. Some browsers and frames forbid storage; then it lasts until a reload.

class Memory {
  /** @type {Map<string, unknown>} */
  #unsaved = new Map();

  /** @param {() => Storage} storage Even naming it can throw. */
  constructor(storage) {
    this.storage = storage;
  }

  /** @param {string} key @returns {any} */
  recall(key) {
    if (this.#unsaved.has(key)) return this.#unsaved.get(key);
    try {
      return JSON.parse(this.storage().getItem(`digitlens.${key}`) ?? "null");
    } catch {
      return null;
    }
  }

  /** @param {string} key @param {unknown} value Null forgets it. @returns {boolean} Whether it will last. */
  remember(key, value) {
    try {
      if (value === null) this.storage().removeItem(`digitlens.${key}`);
      else this.storage().setItem(`digitlens.${key}`, JSON.stringify(value));
      this.#unsaved.delete(key);
      return true;
    } catch {
      this.#unsaved.set(key, value);
      return false;
    }
  }
}

export const inBrowser = new Memory(() => localStorage);
/** Gone when the tab is closed, so the next person at a shared tablet finds nothing. */
export const inTab = new Memory(() => sessionStorage);
