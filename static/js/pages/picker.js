// The model picker, with the learner's own models for as long as the server keeps them.

/** @import { Store } from "../lib/store.js" */
/** @import { Model } from "../lib/wire.js" */
import { describe } from "../api.js";
import { Refusal } from "../connection.js";
import { LIMITS } from "../lib/limits.js";
import { inBrowser } from "../storage.js";
import { find, make } from "../views/dom.js";
import { toast } from "../views/notices.js";
import { follow } from "./follow.js";

/** @typedef {{ name: string, title: string, until: number, ofClass?: boolean }} Own */

const VERSION = 1;
const MOST_OWN = 30;
export const DEFAULT_MODEL = document.body.dataset.model ?? "digits";

/** @param {string} name */
const isOfClass = (name) =>
  ["joined", "teaching"].some((role) => inBrowser.recall(role)?.model === name);

/** A class has one model at a time, and it goes with the class. */
const ownModels = () =>
  /** @type {Own[]} */ (inBrowser.recall("models")?.models ?? []).filter(
    ({ name, ofClass }) => !ofClass || isOfClass(name),
  );

/** @param {Own[]} models */
function keep(models) {
  inBrowser.remember("models", { version: VERSION, models: models.slice(-MOST_OWN) });
  list();
}

/** @param {string} name @param {string} title */
export function keepOwnModel(name, title) {
  const models = ownModels();
  if (models.some((each) => each.name === name)) return;
  let unique = title;
  for (let n = 2; models.some((each) => each.title === unique); n++) unique = `${title} (${n})`;
  const until = Date.now() + LIMITS.hours * 3_600_000;
  keep([...models, { name, title: unique, until, ofClass: isOfClass(name) }]);
}

/** @param {string} name */
export const ownTitle = (name) => ownModels().find((each) => each.name === name)?.title;

/** @param {(model: Own) => boolean} isGone @returns {boolean} Whether there were any. */
export function dropOwnModels(isGone) {
  const gone = ownModels().filter(isGone);
  if (!gone.length) return false;
  keep(ownModels().filter((each) => !isGone(each)));
  const titles = gone.map(({ title }) => `“${title}”`).join(", ");
  const expired = gone.length > 1 ? "have expired" : "has expired";
  toast(
    `${titles} ${expired}. A model lasts ${LIMITS.hours} hours, or until its class ends.`,
    "problem",
  );
  return true;
}

/** @param {Error} error @param {string} model @returns {boolean} Whether the model is gone. */
export function explainRefusal(error, model) {
  const isGone = error instanceof Refusal && error.status === 404;
  if (!(isGone && dropOwnModels(({ name }) => name === model))) toast(error.message, "problem");
  return isGone;
}

function list() {
  const picker = document.querySelector("#model");
  if (!(picker instanceof HTMLSelectElement)) return;
  const chosen = picker.value;
  const options = ownModels().map(({ name, title }) => make("option", { value: name }, title));
  picker.querySelector("optgroup")?.remove();
  if (options.length) picker.append(make("optgroup", { label: "Yours" }, ...options));
  picker.value = chosen;
}

/**
 * Keeps `about` the description of `model`, which falls back to the default if it is gone.
 * @param {Store<{ model: string, about: Model | null }> | Store<any>} store
 * @param {(model: string) => void} onPick @param {(about: Model) => void} [onArrival]
 */
export function offerModels(store, onPick, onArrival = (about) => store.set({ about })) {
  const picker = document.querySelector("#model") && find("#model", HTMLSelectElement);
  list();
  dropOwnModels(({ until }) => until < Date.now());
  picker?.addEventListener("change", () => onPick(picker.value));
  for (const type of ["storage", "pageshow"]) addEventListener(type, list);

  const refresh = follow({
    question: () => /** @type {string} */ (store.value.model),
    ask: (model, options) => describe({ model }, options),
    show(about) {
      if (about.expires)
        keepOwnModel(about.name, isOfClass(about.name) ? "Our hands" : "Shared model");
      if (picker) [picker.value, picker.disabled] = [about.name, false];
      onArrival(about);
    },
    refused(error, model) {
      explainRefusal(error, model);
      if (model !== DEFAULT_MODEL) onPick(DEFAULT_MODEL);
    },
  });
  store.watch(["model"], () => {
    if (picker) picker.value = store.value.model;
    refresh();
  });
}
