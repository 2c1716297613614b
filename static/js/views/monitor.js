// A training run as it happens, and its replay: curves, weights and held-out answers.

/** @import { Frame, Start } from "../lib/types.js" */
import { areWords, count, share } from "../lib/format.js";
import { drawChart } from "./chart.js";
import { find, make, setText } from "./dom.js";
import { onThemeChange, picture, templatePictures } from "./paint.js";

const USUAL_STEPS = 4000;
const USUAL_TEMPLATES = 24;

export class Monitor {
  /** @type {Start | null} */
  #start = null;
  /** @type {Frame[]} */
  frames = [];
  /** @type {Frame[]} */
  #lastRun = [];
  #chart = find("#chart", SVGSVGElement);
  #slider = find("#replay", HTMLInputElement);

  constructor() {
    find("#templates").append(...Array.from({ length: USUAL_TEMPLATES }, () => make("i")));
    this.#slider.addEventListener("input", () => this.#show());
    new ResizeObserver(() => this.#show()).observe(this.#chart);
    onThemeChange(() => this.#show());
  }

  /** @param {Start} start */
  begin(start) {
    if (this.frames.length) this.#lastRun = this.frames;
    [this.#start, this.frames, this.#slider.disabled] = [start, [], true];
    find("#signed-key").hidden = start.shape[0] > 1;
    find("#colour-key").hidden = start.shape[0] === 1;
    find("#last-key").hidden = !this.#lastRun.length;
    const tiles = start.watched.map((pixels) =>
      make("div", { class: "tile" }, picture(pixels, start.shape), make("b")),
    );
    find("#watched").classList.toggle("words", areWords(start.labels));
    find("#watched").replaceChildren(...tiles);
    this.#show();
  }

  /** @param {Frame} frame */
  add(frame) {
    this.#slider.max = `${this.frames.push(frame) - 1}`;
    this.#slider.value = this.#slider.max;
    this.#show();
  }

  end() {
    this.#slider.disabled = this.frames.length < 2;
  }

  #show() {
    const [start, frame] = [this.#start, this.frames.at(this.#slider.valueAsNumber)];
    const steps = Math.max(start?.steps ?? USUAL_STEPS, this.#lastRun.at(-1)?.step ?? 0);
    drawChart(this.#chart, steps, this.frames, this.#lastRun, frame);
    if (!start || !frame) return;

    setText("#training-now", share(frame.training));
    setText("#held-out-now", share(frame.held_out));
    this.#slider.setAttribute(
      "aria-valuetext",
      `Step ${count(frame.step)}: ${share(frame.held_out)} right`,
    );
    const pictures = templatePictures(frame.templates);
    for (const canvas of pictures) canvas.classList.toggle("pixels", canvas.width < 10);
    find("#templates").style.setProperty("--columns", pictures.length > 20 ? "6" : "5");
    find("#templates").replaceChildren(...pictures);
    [...find("#watched").children].forEach((tile, i) => {
      const isRight = frame.answers[i] === start.truths[i];
      tile.classList.toggle("wrong", !isRight);
      setText(
        find("b", HTMLElement, tile),
        `${isRight ? "✓" : "✗"} ${start.labels[frame.answers[i]]}`,
      );
    });
  }
}
