// Fool: the least change to the learner's picture that makes the network sure of something else.

/** @import { Exhibit, Panel } from "./exhibit.js" */
/** @import { Subject } from "./subject.js" */
import { fool } from "../../api.js";
import { pack, peak } from "../../lib/arrays.js";
import { percent } from "../../lib/format.js";
import { chips, find, reveal, setLines, setText } from "../../views/dom.js";
import { paintPicture, paintValues, theme } from "../../views/paint.js";
import { follow, PENDING } from "../follow.js";
import { ownTitle } from "../picker.js";
import { subjectOf } from "./subject.js";

/** @param {Exhibit} exhibit @returns {Panel} */
export default function foolPanel(exhibit) {
  const { state, work } = exhibit;
  const slider = find("#blend", HTMLInputElement);
  slider.addEventListener("input", () => state.set({ blend: slider.valueAsNumber }));

  /** @param {Subject} subject */
  function questionFor({ pixels, isBlank }) {
    const { model, changes, off, target } = state.value;
    return isBlank || target === null ? null : { model, changes, off, target, pixels };
  }

  /** The trick, if the one that is known is for just this picture. @param {Subject} subject */
  function trickFor(subject) {
    const { fooled } = state.value;
    return fooled?.of === JSON.stringify(questionFor(subject)) ? fooled : null;
  }

  const refresh = follow({
    question() {
      if (state.value.show !== "fool") return null;
      const subject = subjectOf(state.value, work.pad.strokes);
      return subject ? questionFor(subject) : PENDING;
    },
    ask: fool,
    show: (reply, question) => state.set({ fooled: { ...reply, of: JSON.stringify(question) } }),
    dims: "#fool-result",
  });
  state.watch(
    [
      "show",
      "about",
      "changes",
      "off",
      "target",
      "centre",
      "drawing",
      "turn",
      "part",
      "sample",
      "upload",
    ],
    refresh,
  );

  /** @type {(chosen: number | null) => unknown} */
  let markTarget = () => {};
  state.watch(["about"], () => {
    markTarget = chips(find("#fool-target"), state.value.about?.labels ?? [], (target) =>
      state.set({ target, blend: 0 }),
    );
  });
  state.watch(["about", "target", "blend", "fooled"], () => {
    markTarget(state.value.target);
    slider.valueAsNumber = state.value.blend;
    exhibit.refresh();
  });

  return {
    ask(subject) {
      const [trick, share] = [trickFor(subject), state.value.blend / 100];
      const pixels = subject.pixels.map((own, i) =>
        Math.round(own + ((trick?.pixels[i] ?? own) - own) * share),
      );
      return {
        pixels,
        compare: true,
        others: subject.others.map((each, part) => (part === subject.part ? pack(pixels) : each)),
      };
    },
    show({ subject, question, reading }, { model }) {
      const { target } = state.value;
      const [trick, isAsked] = [trickFor(subject), questionFor(subject) !== null];
      setText(
        "#fool-prompt",
        isAsked
          ? ""
          : subject.isBlank
            ? "Draw something first, or open a test picture."
            : "Now choose what to turn it into.",
      );
      reveal("#fool-result", isAsked);
      if (!isAsked || target === null) return;
      const { shape } = model.input;
      const canvas = (/** @type {string} */ name) => find(`#fool-${name}`, HTMLCanvasElement);
      const change = subject.pixels.map((own, i) => (trick?.pixels[i] ?? own) - own);
      const most = Math.max(1, peak(change));
      paintPicture(canvas("before"), subject.pixels, shape);
      paintPicture(canvas("after"), question.pixels, shape);
      if (shape[0] === 1) paintValues(canvas("change"), change, shape, theme.signed, -most, most);
      else
        paintPicture(
          canvas("change"),
          change.map((each) => 128 + (127 * each) / most),
          shape,
        );
      setText("#fool-zoom", `the change, enlarged ${Math.round(255 / most)}×`);

      const name = `“${model.labels[target]}”`;
      let words = "Working it out…";
      if (trick?.largest_change === 0 && trick.confidence > 0.9)
        words = `It is sure of ${name} already. Choose another.`;
      else if (trick && trick.confidence <= 0.9)
        words = `No change was found that makes it 90% sure of ${name}. The best gives ${percent(trick.confidence)}.`;
      else if (trick)
        words = `To be ${percent(trick.confidence)} sure of ${name}, no pixel need change by more than ${trick.largest_change} of 255.`;
      if (trick?.largest_change && !state.value.blend) words += " Drag the slider to add it.";
      setText("#fool-size", words);
      const verdicts = (reading?.compare ?? []).map(({ model, title, label, probabilities }) => [
        `${ownTitle(model) ?? title}${model === question.model ? " (this one)" : ""}`,
        `${label}, ${percent(Math.max(...probabilities))}${`“${label}”` === name && trick?.largest_change ? ": fooled" : ""}`,
      ]);
      setLines("#fool-others", verdicts);
    },
  };
}
