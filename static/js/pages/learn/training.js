// The chapter on overfitting trains a small network, and hands it to the pad.

/** @import { Run } from "../../lib/types.js" */
/** @import { State } from "../draw/state.js" */
import { replay } from "../../api.js";
import { PRESETS, planFrom } from "../../lib/plans.js";
import { find, onClick, setText } from "../../views/dom.js";
import { Monitor } from "../../views/monitor.js";
import { follow } from "../follow.js";
import { keepOwnModel } from "../picker.js";
import { summary, train } from "../train/runner.js";

const PRESET = PRESETS[1];

/** @param {State} state */
export function offerTraining(state) {
  /** @type {Run | null} */
  let shown = null;
  const monitor = new Monitor((frame) => monitor.show(shown, [], frame));

  /** @param {string} status @param {Run} [run] */
  function show(status, run) {
    shown = run ?? null;
    setText("#status", status);
    monitor.show(shown, [], null);
  }

  onClick("#train", async () => {
    const button = find("#train", HTMLButtonElement);
    button.disabled = true;
    const outcome = await train(planFrom(PRESET.settings), new AbortController().signal, show);
    button.disabled = false;
    if (typeof outcome === "string") return show(outcome);
    show(summary(outcome), outcome);
    keepOwnModel(outcome.model ?? "", `Mine: ${PRESET.name}`);
    state.set({ model: outcome.model });
  });
  const refresh = follow({
    question: () =>
      state.value.about?.expires && shown?.model !== state.value.model ? state.value.model : null,
    ask: replay,
    show: (run, model) => show(summary(run), { ...run, model }),
  });
  monitor.show(null, [], null);
  state.watch(["about"], () => {
    find("#stage").classList.toggle("untrained", !state.value.about?.expires);
    refresh();
  });
}
