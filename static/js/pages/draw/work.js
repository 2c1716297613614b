// The pad and what is on it. Whatever replaces the learner's work can be undone.

/** @import { State, Value } from "./state.js" */
import { decode, encode } from "../../lib/drawing-code.js";
import { count } from "../../lib/format.js";
import { Backdrop } from "../../views/backdrop.js";
import { find, onClick, reveal, setText } from "../../views/dom.js";
import { offerUndo } from "../../views/notices.js";
import { Pad } from "../../views/pad.js";
import { showsInk, takesDrawings } from "./state.js";

/** @typedef {Pick<Value, "drawing" | "digit" | "rank" | "picture" | "part">} Snapshot */

const UNCOVERED = { digit: null, rank: null, picture: null, part: null };

export class Work {
  /** @type {Snapshot[]} */
  #past = [];
  /** Told when the pen has lifted. */
  onLift = () => {};

  /** @param {State} state */
  constructor(state) {
    this.state = state;
    const nextInk = () => ({ ink: state.value.ink + 1 });
    this.pad = new Pad(find("#pad"), {
      onStart: () => {
        if (!showsInk(state.value)) return this.replace({ ...UNCOVERED, drawing: "" });
        this.#note();
        state.set({ part: null, blend: 0, sliding: false });
      },
      onInk: () => state.set(nextInk()),
      onLift: () => {
        state.set({ drawing: encode(this.pad.strokes) });
        this.onLift();
      },
      onRetract: () => this.undo(),
    });
    this.backdrop = new Backdrop((part) => state.set({ part }));
    onClick("#clear", () => this.replace({ ...UNCOVERED, drawing: "" }));
    onClick("#undo", () => {
      const { picture, part } = state.value;
      this.undo();
      if (picture && picture !== state.value.picture) {
        offerUndo("Your picture is put away.", () => this.replace({ ...UNCOVERED, picture, part }));
      }
    });
    onClick("#show-heat", () => state.set({ heat: !state.value.heat }));
    this.pad.replace(decode(state.value.drawing) ?? []);
    state.watch(["about", "digit", "rank", "picture", "sample", "upload", "heat"], () =>
      this.#show(),
    );
  }

  /** Looks at something else. @param {Partial<Value>} changes */
  replace(changes) {
    const { digit, rank, picture, drawing } = this.state.value;
    // Stepping from one test picture to the next loses nothing, so it is nothing to undo.
    const isSample = digit !== null || rank !== null;
    if (isSample ? drawing && changes.drawing === "" : drawing || picture || changes.drawing !== "")
      this.#note();
    this.#become({ ...UNCOVERED, ...changes });
  }

  undo() {
    const { value } = this.state;
    // After a reload there is no past, but there are still strokes to take back.
    const rest = showsInk(value) ? this.pad.strokes.slice(0, -1) : this.pad.strokes;
    this.#become(this.#past.pop() ?? { ...UNCOVERED, drawing: rest.length ? encode(rest) : "" });
  }

  #note() {
    const { drawing, digit, rank, picture, part } = this.state.value;
    const isSample = digit !== null || rank !== null;
    this.#past.push(isSample ? { ...UNCOVERED, drawing } : { drawing, digit, rank, picture, part });
  }

  /** @param {Partial<Value>} changes */
  #become(changes) {
    const { drawing, turn } = this.state.value;
    this.pad.replace(decode(changes.drawing ?? drawing) ?? []);
    this.state.set({
      label: null,
      blend: 0,
      losses: [],
      sliding: false,
      ...changes,
      turn: turn + 1,
    });
  }

  #show() {
    const { value } = this.state;
    const { about, digit, rank, picture, sample, upload, heat } = value;
    const isSample = digit !== null || rank !== null;
    const hasSample = isSample && sample?.model === about?.name && sample?.index === digit;
    const hasUpload = !isSample && picture !== null && upload?.picture === picture;
    if (about && sample && hasSample)
      this.backdrop.showTestPicture(sample.pixels, about.input.shape);
    else if (upload && hasUpload) this.backdrop.showUpload(upload.reply, heat);
    else if (showsInk(value)) this.backdrop.clear();
    find("#backdrop").setAttribute("aria-busy", `${!showsInk(value) && !hasSample && !hasUpload}`);

    const { pad } = this;
    // A picture of one's own is too precious to be wiped by a stray finger.
    [pad.enabled, pad.covered] = [takesDrawings(value) && (isSample || !picture), !showsInk(value)];
    pad.paint();
    pad.root.classList.toggle("locked", !pad.enabled);
    find("#clear", HTMLButtonElement).disabled = !takesDrawings(value) && !picture;
    reveal("#show-heat", Boolean(hasUpload && upload?.reply.heat));
    find("#show-heat").setAttribute("aria-pressed", `${heat}`);

    const thing =
      about?.reads_digits === false ? (takesDrawings(value) ? "symbol" : "picture") : "digit";
    let [title, caption] = ["Draw", "Any size, anywhere on the pad."];
    if (picture) {
      title = "Your picture";
      const found = upload?.reply.parts.length ? "A box shows what is read." : "Nothing was found.";
      caption = heat ? "Gold: where the finder sees a digit." : `${found} Clear it to draw.`;
      if (!hasUpload) caption = "Reading it…";
    }
    if (isSample) {
      title = `A test ${thing}`;
      const among = sample?.caveat ? "test pictures" : "that it never learned from";
      caption =
        sample && hasSample
          ? `No. ${sample.index}, of ${count(sample.count)} ${among}.`
          : "Fetching it…";
    }
    setText("#pad-title", title);
    setText("#pad-caption", caption);
    setText("#pad .invitation", `Draw a ${thing} here`);
  }
}
