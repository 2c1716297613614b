// One value that says what a page shows. Its parts change it, and listen for each other's changes.

/** @template {object} Value */
export class Store {
  /** @type {{ keys: (keyof Value)[], listener: () => void }[]} */
  #watchers = [];

  /** @param {Value} value */
  constructor(value) {
    this.value = value;
  }

  /** @param {Partial<Value>} changes */
  set(changes) {
    const before = this.value;
    const after = { ...before, ...changes };
    this.value = after;
    for (const { keys, listener } of [...this.#watchers]) {
      if (keys.some((key) => before[key] !== after[key])) listener();
    }
  }

  /** Runs now, and whenever any of these changes. @param {(keyof Value)[]} keys @param {() => void} listener */
  watch(keys, listener) {
    this.#watchers.push({ keys, listener });
    listener();
  }
}
