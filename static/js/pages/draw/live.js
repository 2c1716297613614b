// The loop at the heart of the page: send the newest pixels, and show what comes back.

/** @import { NetworkView } from "../../views/network.js" */
/** @import { Exhibit } from "./exhibit.js" */
/** @import { Shown } from "./state.js" */
import { describe, predict } from "../../api.js";
import { several } from "../../lib/format.js";
import { LIMITS } from "../../lib/limits.js";
import { showAnswer } from "../../views/answer.js";
import { setText } from "../../views/dom.js";
import { announce } from "../../views/notices.js";
import { onThemeChange } from "../../views/paint.js";
import { afterTheAnswer, follow, PENDING } from "../follow.js";
import { DEFAULT_MODEL, explainRefusal } from "../picker.js";
import { modelOf, showsInk, takesDrawings } from "./state.js";
import { digitsOf, subjectOf } from "./subject.js";

/** @param {Exhibit} exhibit @returns {() => void} Asks again, if the question has changed. */
export function keepLive(exhibit) {
  const { state, work } = exhibit;
  let [spoken, liftedAt] = ["", -1];

  function ask() {
    const { value } = state;
    const subject = subjectOf(value, work.pad.strokes);
    if (!subject) return null;
    const { model, changes, off, neuron, paths } = value;
    const { pixels, others } = subject;
    const question = { model, changes, off, neuron, paths, pixels, others, decimals: 2 };
    // Once the pen has lifted, the same ink is a new question: the one whose answer is spoken.
    const [turn, isFinal] = [value.turn, !showsInk(value) || value.ink === liftedAt];
    return {
      subject,
      question: { ...question, ...exhibit.panel()?.ask?.(subject) },
      turn,
      isFinal,
    };
  }

  const refresh = follow({
    question() {
      const asked = ask();
      if (!asked) return PENDING;
      const hasArithmetic = state.value.neuron && takesDrawings(state.value);
      return asked.subject.isBlank && !hasArithmetic ? null : asked;
    },
    ask: ({ question }, options) => predict(question, options),
    grewInto: (old, now) => old.turn === now.turn && old.question.model === now.question.model,
    dims: ".follows-input",
    show(reading, { subject, question, turn, isFinal }) {
      state.set({ shown: { subject, question, reading } });
      const sentence = render();
      if (isFinal && spoken !== `${turn} ${liftedAt} ${sentence}`) announce(sentence);
      if (isFinal) spoken = `${turn} ${liftedAt} ${sentence}`;
    },
    clear,
    refused(error) {
      const { model } = state.value;
      clear();
      if (explainRefusal(error, model) && model !== DEFAULT_MODEL) exhibit.pick(DEFAULT_MODEL);
    },
  });

  function clear() {
    const asked = ask();
    if (asked) state.set({ shown: { ...asked, reading: null } });
    render();
  }

  /** @returns {string} The answer as a sentence. */
  function render() {
    const [{ shown }, { network }] = [state.value, exhibit];
    if (!network || shown?.question.model !== network.model.name) return "";
    const { question, reading } = shown;
    const panel = exhibit.panel();
    const marks = {
      chosen: question.neuron ?? null,
      off: /** @type {[number, number][]} */ (question.off ?? []),
    };
    network.show(question.pixels, reading, { ...marks, ...panel?.marks?.(shown) });
    panel?.show?.(shown, network);
    return showResult(exhibit, network, shown);
  }

  state.watch(["drawing"], () => {
    liftedAt = state.value.ink;
  });
  // A verdict on the last picture must not stand beside the next, not even dimmed.
  state.watch(["turn", "model"], () => setText("#truth", ""));
  state.watch(
    [
      "turn",
      "ink",
      "drawing",
      "digit",
      "picture",
      "part",
      "model",
      "about",
      "sample",
      "upload",
      "changes",
      "off",
      "centre",
      "neuron",
      "paths",
      "show",
      "against",
    ],
    refresh,
  );
  state.watch(["cell", "sliding", "beat", "show"], render);
  followWeights(exhibit);
  onThemeChange(render);
  return () => {
    refresh();
    render();
  };
}

/** The answer, and the boxes of a number. @param {Exhibit} exhibit @param {NetworkView} network @param {Shown} shown */
function showResult({ state, work }, { model }, { subject, reading }) {
  const parts = subject.parts.map((part, number) => {
    const [label, sure] = reading?.others?.[number] ?? [part.label, 1];
    return {
      ...part,
      label: label ?? "",
      isDoubtful: part.isDoubtful || 100 * sure < LIMITS.surePercent,
    };
  });
  work.backdrop.showBoxes(parts, subject.part, subject.leftOut);
  work.pad.fade(
    subject.placement && subject.leftOut.length
      ? digitsOf(state.value, work.pad.strokes).specks
      : [],
  );
  const number = parts.map(({ label, row }, i) =>
    i && row !== parts[i - 1].row ? ` ${label}` : label,
  );
  const doubtful = parts.filter((part) => part.isDoubtful).length;
  const rows = (parts.at(-1)?.row ?? 0) + 1;
  const remarks = [
    subject.isDot && "That is only a dot.",
    rows > 2 && `${rows} rows in all`, // some may be scrolled out of sight
    doubtful && `${several(doubtful, "digit")} doubtful`,
    subject.leftOut.length &&
      `${several(subject.leftOut.length, subject.placement ? "speck" : "mark")} left out`,
    reading && !reading.probabilities.some(Boolean) && "Every output is off.",
  ];
  return showAnswer(model, reading, {
    truth: subject.truth,
    number: parts.length > 1 ? number.join("") : undefined,
    remark: remarks.filter(Boolean).join("\n"),
  });
}

/** The first layer is drawn as its weights, which teaching changes. @param {Exhibit} exhibit */
function followWeights(exhibit) {
  const { state } = exhibit;
  const refresh = follow({
    question() {
      const { model, changes } = state.value;
      if (!modelOf(state.value)) return PENDING;
      // Nothing that comes after the last change to those weights matters.
      const matters = changes.map(
        (each) => each.type !== "set" || (each.layer === 0 && each.input !== null),
      );
      return matters.includes(true)
        ? { model, changes: changes.slice(0, matters.lastIndexOf(true) + 1) }
        : null;
    },
    ask: afterTheAnswer(describe),
    show: (about) => exhibit.network?.setWeights(about.first_layer),
    clear: () => exhibit.network?.setWeights(exhibit.network.model.first_layer),
    refused() {}, // the same changes are refused with the picture, which says why
    grewInto: (old, now) => old.model === now.model,
  });
  state.watch(["about", "changes"], refresh);
}
