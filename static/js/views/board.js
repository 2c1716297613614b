// The class's figures, for a projector.

/** @import { Board, Trained } from "../lib/wire.js" */
import { count, several, share } from "../lib/format.js";
import { showConfusion } from "./confusion.js";
import { find, make, reveal, setLines, setText } from "./dom.js";

/** @param {Element} bar @param {number} number @param {number} whole */
function fill(bar, number, whole) {
  find("i", HTMLElement, bar).style.setProperty("--share", `${number / Math.max(1, whole)}`);
  setText(find(".value", HTMLElement, bar), `${number}`);
}

/** @param {Board} board @param {number} chapter The one whose question is shown. */
export function showProgress({ learners, chapters, won, is_open: isOpen }, chapter) {
  setText("#joined", `${learners.length}`);
  setText("#door", isOpen ? "Close the door" : "Open the door");
  reveal("#closed", !isOpen);
  for (const [i, bar] of [...find("#whereabouts").children].entries())
    fill(bar, chapters[i].here, learners.length);
  for (const bar of find("#won").children)
    fill(bar, won[bar.id.replace("won-", "")], learners.length);

  const { answered, choices } = chapters[chapter - 1];
  for (const [i, each] of [...find("#questions").children].entries())
    each.toggleAttribute("hidden", i !== chapter - 1);
  const question = find("#questions").children[chapter - 1];
  question.classList.toggle("revealed", choices !== null);
  for (const [i, bar] of [...question.querySelectorAll(".bar")].entries())
    fill(bar, choices?.[i] ?? 0, answered);
  setText("#answered", `${answered} of ${learners.length} answered`);
  setText("#reveal", choices ? "Hide the answers" : "Reveal");
}

/** @param {Board} board @param {number} model Whose mistakes are shown. @param {(cell: number[]) => void} onCell */
export function showScores({ scores, counted, trained }, model, onCell) {
  setText("#drawn", several(counted, "drawing"));
  [...find("#class-scores").children].forEach((row, i) => {
    setText(row.children[1], share(scores[i].mnist));
    setText(row.children[2], counted ? share(scores[i].right / counted) : "–");
    row.querySelector("button")?.setAttribute("aria-pressed", `${i === model}`);
  });
  showConfusion([..."0123456789"], scores[model].confusion, onCell);
  showTrained(trained);
}

/** @param {Trained | null} trained */
function showTrained(trained) {
  reveal("#taught", Boolean(trained));
  if (!trained) return;
  const { learners, held_out_learners: others, held_out: ours, mnist } = trained;
  setText(
    "#taught-basis",
    `It learned from ${several(learners, "learner")}, and was tested on ${several(others, "other")}.`,
  );
  setLines("#taught-figures", [
    [`Their ${several(ours.count, "drawing")}`, `${share(ours.before)} → ${share(ours.after)}`],
    [`${count(mnist.count)} from MNIST`, `${share(mnist.before)} → ${share(mnist.after)}`],
  ]);
}

/** A drawing with what it was meant as, and what it was read as. @param {HTMLElement} tile @param {string} label @param {string} answer */
export function caption(tile, label, answer) {
  tile.classList.toggle("wrong", label !== answer);
  const words = tile.querySelector("b") ?? tile.appendChild(make("b"));
  setText(words, label === answer ? label : `${label} ✗ ${answer}`);
}
