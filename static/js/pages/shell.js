// What every page has: the model picker, the notice of a lost connection, and the QR code.

/** @import { Model } from "../lib/types.js" */
import { connection, describe } from "../api.js";
import { find, make, onClick, setText, toast } from "../views/dom.js";

const OFFLINE = "The server cannot be reached. Nothing is lost: trying again…";

connection.addEventListener("lost", () => {
  setText("#offline", OFFLINE);
  document.body.classList.add("offline");
});
connection.addEventListener("found", () => {
  setText("#offline", "");
  document.body.classList.remove("offline");
});

// Whatever the server refuses is told to the learner in the server's own words.
addEventListener("unhandledrejection", (event) => {
  event.preventDefault();
  toast(event.reason.message, "problem");
});

const invite = document.querySelector("#invite");
if (invite) {
  onClick("#invite", () => {
    const address = new URL(invite.getAttribute("data-url") ?? "", location.href).href;
    find("#qr", HTMLImageElement).src = `qr.svg?${new URLSearchParams({ text: address })}`;
    setText("#join-address", address);
    find("#join", HTMLDialogElement).showModal();
  });
}

/**
 * Opens the named model, or the default if that fails, and then each model that is picked.
 * @param {string | null | undefined} name
 * @param {(model: Model, isFirst: boolean) => void} onModel
 */
export async function followPicker(name, onModel) {
  const picker = find("#model", HTMLSelectElement);
  const standard = find("option[selected]", HTMLOptionElement, picker).value;

  /** @param {Model} model @param {boolean} isFirst */
  function adopt(model, isFirst) {
    if (![...picker.options].some((option) => option.value === model.name)) {
      picker.append(make("option", { value: model.name }, model.title));
    }
    picker.value = model.name;
    for (const link of document.querySelectorAll("a[data-keeps-model]")) {
      if (link instanceof HTMLAnchorElement)
        link.search = `${new URLSearchParams({ model: model.name })}`;
    }
    onModel(model, isFirst);
  }

  const first = await describe(name || standard).catch((error) => {
    toast(error.message, "problem");
    return describe(standard);
  });
  adopt(first, true);
  picker.disabled = false;
  picker.addEventListener("change", async () => {
    const model = await describe(picker.value);
    if (model.name === picker.value) adopt(model, false);
  });
}
