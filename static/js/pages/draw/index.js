// The Draw page: joins the pad, the state and the parts that act on them.

/** @import { Model } from "../../lib/types.js" */
import { readAddress } from "../../lib/address.js";
import { count } from "../../lib/format.js";
import { clearBackdrop, showTestPicture, showUpload } from "../../views/backdrop.js";
import { find, onClick, setText } from "../../views/dom.js";
import { Pad } from "../../views/pad.js";
import { followPicker } from "../shell.js";
import { offerExperiments } from "./experiments.js";
import { Inspector } from "./inspector.js";
import { followLinks } from "./links.js";
import { keepLive } from "./live.js";
import { offerChallenges } from "./progress.js";
import { offerSamples } from "./samples.js";
import { State } from "./state.js";
import { offerUploads } from "./uploads.js";

/** @type {(model: Model) => void} */
let switchModel;

// The pad takes ink from the first moment, before the model has arrived.
const pad = new Pad(find("#pad"), { onInk() {} });

followPicker(readAddress(location.href).model, (model, isFirst) => {
  if (isFirst) switchModel = start(model);
  else switchModel(model);
});

/** @param {Model} first */
function start(first) {
  const state = new State(first);
  state.watch(["subject", "model"], () => showSubject(state));
  const openSample = offerSamples(state);
  const readFile = offerUploads(state);
  const inspector = new Inspector(state, pad, openSample);
  const refresh = keepLive(state, pad, inspector);
  const judge = offerChallenges(state);
  offerExperiments(state);
  followLinks(state, pad, inspector, openSample);

  pad.listeners = {
    onStart() {
      if (pad.covered) pad.replace([]);
      state.turnTo();
    },
    onInk: refresh,
    onLift() {
      refresh(true);
      judge(pad.strokes);
    },
  };
  onClick("#clear", () => {
    pad.replace([]);
    state.turnTo();
  });
  onClick("#undo", () => {
    if (!pad.covered) pad.undo();
    state.turnTo();
  });

  return (/** @type {Model} */ model) => {
    const { sample, upload } = state;
    const sameTestSet = `${model.labels}` === `${state.model.labels}`;
    state.turnTo({ model, neuron: null, off: [], against: null });
    if (upload) readFile(upload.file);
    else if (sample && sameTestSet) openSample(sample.index);
    else if (!state.takesDrawings) openSample(0);
  };
}

/** @param {State} state */
function showSubject(state) {
  const { sample, upload, model, takesDrawings } = state;
  if (sample) showTestPicture(sample.pixels, model.input.shape);
  else if (!upload) clearBackdrop();
  else if (!find("#backdrop").querySelector(`img[src="${upload.preview}"]`)) {
    showUpload(upload, (part) => state.turnTo({ upload: { ...upload, part } }));
  }
  pad.enabled = takesDrawings;
  pad.covered = Boolean(sample || upload || !takesDrawings);
  pad.paint();
  pad.root.classList.toggle("locked", !takesDrawings);
  for (const name of ["#clear", "#undo"]) find(name, HTMLButtonElement).disabled = !takesDrawings;
  const thing = model.reads_digits ? "digit" : takesDrawings ? "symbol" : "picture";
  let [title, caption] = takesDrawings
    ? ["Draw", "Any size, anywhere on the pad."]
    : ["Picture", ""];
  if (upload) [title, caption] = ["Your picture", "A box shows what is read."];
  if (sample) {
    title = `Test ${thing} ${sample.index}`;
    caption = `One of ${count(sample.count)} that it never learned from.`;
  }
  setText("#pad-title", title);
  setText("#pad-caption", caption);
  setText("#pad .invitation", `Draw a ${thing} here`);
}
