// The Draw page: the exhibit, with the challenges, Share and the projector mode.

import { ROOT } from "../../connection.js";
import { writeAddress } from "../../lib/address.js";
import { EXHIBIT } from "../../lib/fields.js";
import { find, onClick, reveal, setText } from "../../views/dom.js";
import { toast } from "../../views/notices.js";
import { joinUrl } from "../shell.js";
import { Exhibit } from "./exhibit.js";
import { offerChallenges } from "./progress.js";
import { showsInk } from "./state.js";
import { EXAMPLE } from "./uploads.js";

const exhibit = new Exhibit();
const { state } = exhibit;
offerChallenges(exhibit);

const field = find("#link", HTMLInputElement);
onClick("#share", () => {
  const { value } = state;
  const isPrivate = value.picture !== null && value.picture !== EXAMPLE;
  // Ink that is out of sight stays out of the link.
  const shared = {
    ...value,
    projector: false,
    drawing: showsInk(value) ? value.drawing : "",
    ...(isPrivate && { picture: null, part: null }),
  };
  field.value = new URL(writeAddress(EXHIBIT, shared), joinUrl ?? ROOT).href;
  reveal("#own-model-shared", Boolean(value.about?.expires));
  reveal("#upload-not-shared", isPrivate);
  reveal("#only-here", !joinUrl);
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

onClick("#projector", () => {
  const projector = !state.value.projector;
  state.set({ projector, ...(projector && { show: null, neuron: null }) });
  // Not every browser or frame allows it, and the mode works without.
  if (projector) document.documentElement.requestFullscreen?.().catch(() => {});
  else if (document.fullscreenElement) document.exitFullscreen();
});
state.watch(["projector"], () => {
  document.documentElement.classList.toggle("projector", state.value.projector);
  setText("#projector", state.value.projector ? "Leave projector" : "Projector");
});

// Behind a proxy only the browser knows the site's real address.
const listing = find("#listing");
setText(
  listing,
  (listing.textContent ?? "").replace(/http[^"]*\/api\//, () => `${ROOT}api/`),
);
