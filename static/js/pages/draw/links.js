// The address bar follows the page, and a link brings a page back. The server stores nothing.

/** @import { Pad } from "../../views/pad.js" */
/** @import { Inspector } from "./inspector.js" */
/** @import { State } from "./state.js" */
import { readAddress, writeAddress } from "../../lib/address.js";
import { size } from "../../lib/arrays.js";
import { decode, encode } from "../../lib/drawing-code.js";
import { find, onClick, toast } from "../../views/dom.js";

/** @param {State} state @param {Pad} pad @param {Inspector} inspector @param {(index: number) => Promise<void>} openSample */
export function followLinks(state, pad, inspector, openSample) {
  const address = () => ({
    model: state.model.name,
    digit: state.sample?.index,
    neuron: state.neuron,
    show: state.tab === "neuron" ? null : state.tab,
  });

  function openLink() {
    const { digit, neuron, show, drawing } = readAddress(location.href);
    if (drawing != null) {
      const strokes = decode(drawing);
      pad.replace(strokes ?? []);
      state.turnTo();
      if (!strokes) toast("That link is damaged, so its drawing cannot be shown.", "problem");
    }
    if (neuron) {
      const layer = state.model.layers[neuron.layer];
      if (layer && neuron.index >= 0 && neuron.index < size(layer.shape))
        inspector.open({ neuron });
      else toast("That link names a neuron that this model does not have.", "problem");
    }
    if (show && inspector.tabs.has(show)) inspector.open({ tab: show });
    if (Number.isNaN(digit)) toast("That link's test digit is not a number.", "problem");
    else if (digit != null) openSample(digit);
    else if (!state.takesDrawings) openSample(0);
  }

  openLink();
  addEventListener("hashchange", () => location.hash.startsWith("#drawing") && openLink());
  let written = writeAddress(address());
  state.watch(["subject", "neuron", "tab"], () => {
    const next = writeAddress(address());
    // Safari limits how often the address may be replaced.
    if (next !== written || location.hash)
      history.replaceState(null, "", next + (state.subject > 1 ? "" : location.hash));
    written = next;
  });

  const field = find("#link", HTMLInputElement);
  onClick("#share", () => {
    const drawing = !pad.covered && pad.strokes.length ? encode(pad.strokes) : null;
    field.value = new URL(writeAddress({ ...address(), drawing }), location.href).href;
    find("#own-model-shared").hidden = !state.model.name.startsWith("visitor-");
    find("#upload-not-shared").hidden = !state.upload;
    find("#sharing", HTMLDialogElement).showModal();
    field.select();
  });
  onClick("#copy-link", () => {
    field.select();
    // The newer clipboard API is withheld on a classroom's plain HTTP.
    if (!document.execCommand("copy")) return;
    find("#sharing", HTMLDialogElement).close();
    toast("Link copied.");
  });
}
