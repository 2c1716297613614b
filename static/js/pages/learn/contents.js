// The list of chapters, with the way on from where the learner stopped.

import "../shell.js";
import { find, reveal, setText } from "../../views/dom.js";
import { markDone, record } from "./record.js";

addEventListener("pageshow", () => {
  markDone();
  const next = document.querySelector("[data-chapter][data-done=false]");
  reveal("#finished", !next);
  reveal("#start", Boolean(next));
  if (!record().chapter || !(next instanceof HTMLAnchorElement)) return;
  find("#start", HTMLAnchorElement).href = next.href;
  setText("#start", `Go on with chapter ${next.dataset.chapter}`);
});
