// The loop at the heart of the page: send the newest pixels, and show what comes back.

/** @import { Pad } from "../../views/pad.js" */
/** @import { Inspector } from "./inspector.js" */
/** @import { Shown, State } from "./state.js" */
import { oneAtATime, predict } from "../../api.js";
import { size, unpack } from "../../lib/arrays.js";
import { AS_DRAWN, fit, rasterize } from "../../lib/raster.js";
import { showAnswer } from "../../views/answer.js";
import { announce } from "../../views/dom.js";
import { NetworkView } from "../../views/network.js";
import { onThemeChange } from "../../views/paint.js";

/**
 * @param {State} state @param {Pad} pad @param {Inspector} inspector
 * @returns {(speak?: boolean) => void} To call when the ink changes.
 */
export function keepLive(state, pad, inspector) {
  /** @type {NetworkView} */
  let network;
  /** @type {Shown} */
  let shown;
  let [asked, speakAt] = [0, Infinity];

  function currentInput() {
    const { sample, upload, model } = state;
    if (sample) return { pixels: unpack(sample.pixels), placement: null };
    if (upload)
      return {
        pixels: Uint8Array.from((upload.parts[upload.part] ?? upload).pixels),
        placement: null,
      };
    if (!state.takesDrawings)
      return { pixels: new Uint8Array(size(model.input.shape)), placement: null };
    const placement = state.fitting ? fit(pad.strokes) : AS_DRAWN;
    return { pixels: rasterize(pad.strokes, placement), placement };
  }

  function render() {
    const { sample, upload, model } = state;
    network.show(shown.pixels, shown.reading, state.neuron, state.off);
    inspector.show(network, shown);
    const number = upload && upload.parts.length > 1 ? (upload.label ?? undefined) : undefined;
    return showAnswer(model, shown.reading, { truth: sample?.truth, number });
  }

  const send = oneAtATime(async () => {
    let [input, subject, turn] = [shown, state.subject, asked];
    const hasSubject = () =>
      state.sample || state.upload || (state.takesDrawings && pad.strokes.length);
    if (!hasSubject() && !(state.neuron && state.takesDrawings)) {
      shown = { ...currentInput(), reading: null };
      render();
      return;
    }
    const reading = await predict(() => {
      [input, subject, turn] = [{ ...currentInput(), reading: null }, state.subject, asked];
      return {
        model: state.model.name,
        pixels: Array.from(input.pixels),
        off: state.off,
        neuron: state.neuron,
        paths: state.paths,
        why: state.tab === "why" ? { against: state.against } : null,
        compare: state.tab === "compare",
        decimals: 2,
      };
    });
    if (subject !== state.subject) return;
    shown = { ...input, reading };
    const sentence = render();
    if (turn >= speakAt) {
      speakAt = Infinity;
      announce(sentence);
    }
  });

  /** @param {boolean} speak Whether a screen reader should hear the result. */
  function refresh(speak = false) {
    asked++;
    speakAt = speak ? asked : Infinity;
    send();
  }

  state.watch(["model"], () => {
    network?.dispose();
    network = new NetworkView(state.model, (neuron) => inspector.choose(neuron));
    shown = {
      pixels: new Uint8Array(size(state.model.input.shape)),
      placement: null,
      reading: null,
    };
    render();
  });
  state.watch(["subject"], () => {
    // A cleared pad loses its answer at once, whatever request is still on its way.
    if (state.sample || state.upload || pad.strokes.length) return;
    shown = { ...currentInput(), reading: null };
    render();
  });
  state.watch(["subject", "off", "fitting"], () => refresh(true));
  state.watch(["neuron", "tab", "against", "paths"], () => refresh());
  onThemeChange(render);
  return refresh;
}
