// The learner's own pictures: chosen, photographed, dropped or pasted.

/** @import { State } from "./state.js" */
import { predictPicture } from "../../api.js";
import { find, onClick, toast } from "../../views/dom.js";

/** @param {State} state @returns {(file: Blob) => Promise<void>} */
export function offerUploads(state) {
  const chooser = find("#file", HTMLInputElement);
  const mostBytes = Number(chooser.dataset.mostBytes);
  let latest = 0;

  /** @param {Blob | undefined} file */
  async function read(file) {
    if (!file) return;
    if (file.size > mostBytes)
      throw new Error(`The file is larger than the limit of ${mostBytes / 1e6} MB.`);
    const [turn, subject] = [++latest, state.subject];
    document.body.classList.add("uploading");
    try {
      const upload = await predictPicture(state.model.name, file);
      if (turn !== latest || subject !== state.subject) return;
      state.turnTo({ upload: { ...upload, file, part: 0 } });
      if (!upload.parts.length) toast("No ink was found in that picture.");
      if (upload.parts.length > 1) toast("Tap a digit in your picture to see how it was read.");
    } finally {
      document.body.classList.remove("uploading");
    }
  }

  onClick("#choose-file", () => chooser.click());
  chooser.addEventListener("change", () => {
    read(chooser.files?.[0]);
    chooser.value = ""; // so that the same file can be chosen again
  });
  addEventListener("paste", (event) => read(event.clipboardData?.files[0]));
  addEventListener("dragover", (event) => event.preventDefault());
  addEventListener("drop", (event) => {
    event.preventDefault();
    read(event.dataTransfer?.files[0]);
  });
  return read;
}
