// The learner's own pictures and models: chosen, photographed, dropped or pasted.

/** @import { PicturePrediction } from "../../lib/wire.js" */
/** @import { Exhibit } from "./exhibit.js" */
import { predictPicture, uploadModel } from "../../api.js";
import { ask } from "../../connection.js";
import { unpack } from "../../lib/arrays.js";
import { LIMITS } from "../../lib/limits.js";
import { inTab } from "../../storage.js";
import { find, onClick } from "../../views/dom.js";
import { dismissToast, toast } from "../../views/notices.js";
import { follow, PENDING } from "../follow.js";
import { keepOwnModel } from "../picker.js";
import { modelOf } from "./state.js";

export const EXAMPLE = "example";
const MODEL_FILE = /\.(onnx|data|safetensors|pth?|ckpt|h5|hdf5|keras|pkl|pickle|joblib|sav)$/i;
const READABLE_MODEL = /\.(onnx|safetensors)$/i;

/** @param {Exhibit} exhibit */
export function offerUploads(exhibit) {
  const { state, work } = exhibit;
  /** The address names a picture by a key, which means something to this tab alone. @type {Map<string, Blob>} */
  const files = new Map();
  /** @type {Map<string, PicturePrediction>} */
  const replies = new Map();
  // Its small copy is kept for the tab, so that it outlasts a reload.
  const kept = inTab.recall("picture");
  if (kept) {
    replies.set(`${kept.picture} ${kept.model}`, kept.reply);
    files.set(kept.picture, new Blob([unpack(kept.reply.preview.split(",")[1])]));
  }

  const refresh = follow({
    question() {
      const { picture, model } = state.value;
      return picture === null ? null : modelOf(state.value) ? { picture, model } : PENDING;
    },
    async ask({ picture, model }, options) {
      const file =
        picture === EXAMPLE
          ? await ask("static/number.jpg", undefined, { ...options, asFile: true })
          : files.get(picture);
      if (!file) throw new Error("That link's picture stayed on the device that it came from.");
      return replies.get(`${picture} ${model}`) ?? predictPicture(model, file, options);
    },
    show(reply, { picture, model }) {
      const isNew = !replies.has(`${picture} ${model}`) && picture !== EXAMPLE;
      replies.set(`${picture} ${model}`, reply);
      inTab.remember("picture", { picture, model, reply });
      state.set({ upload: { picture, model, reply } });
      if (isNew && !reply.parts.length)
        toast(`No ${state.value.about?.reads_digits ? "digit" : "ink"} was found in that picture.`);
    },
    refused(error) {
      toast(error.message, "problem");
      work.undo();
    },
  });
  state.watch(["about", "model", "picture"], refresh);

  /** @param {File[]} chosen */
  function take(chosen) {
    if (chosen.some(({ name }) => MODEL_FILE.test(name))) return openModel(chosen);
    if (!chosen.length) return;
    refuseAbove(LIMITS.pictureBytes, chosen[0].size);
    const picture = Date.now().toString(36) + files.size;
    files.set(picture, chosen[0]);
    dismissToast(); // it spoke of the last picture
    work.replace({ picture });
  }

  /** @param {File[]} chosen */
  async function openModel(chosen) {
    const data = chosen.find(({ name }) => name.endsWith(".data"));
    const file = chosen.find((each) => each !== data);
    if (!file)
      throw new Error("That is only a model's data. Choose it together with its .onnx file.");
    // The server knows the other kinds by name, and says how to export them. They need not travel.
    const isUnreadable = MODEL_FILE.test(file.name) && !READABLE_MODEL.test(file.name);
    const sent = isUnreadable ? new File([], file.name) : file;
    refuseAbove(LIMITS.modelBytes, sent.size + (data?.size ?? 0));
    toast("Opening your model…");
    const { name, note } = await uploadModel(sent, data);
    keepOwnModel(name, file.name.replace(READABLE_MODEL, "").slice(0, LIMITS.nameLength));
    exhibit.pick(name, { show: "compare" });
    toast(note || "Your model is open.", "lasting");
  }

  for (const [opener, input, open] of /** @type {const} */ ([
    ["#choose-file", "#file", take],
    ["#choose-model", "#model-file", openModel],
  ])) {
    const chooser = find(input, HTMLInputElement);
    onClick(opener, () => chooser.click());
    chooser.addEventListener("change", async () => {
      const chosen = [...(chooser.files ?? [])];
      chooser.value = ""; // so that the same file can be chosen again
      if (chosen.length) await open(chosen);
    });
  }
  addEventListener("paste", async (event) => take([...(event.clipboardData?.files ?? [])]));
  addEventListener("dragover", (event) => event.preventDefault());
  addEventListener("drop", async (event) => {
    event.preventDefault();
    await take([...(event.dataTransfer?.files ?? [])]);
  });
}

/** @param {number} limit @param {number} bytes */
function refuseAbove(limit, bytes) {
  if (bytes > limit) throw new Error(`The file is larger than the limit of ${limit / 1e6} MB.`);
}
