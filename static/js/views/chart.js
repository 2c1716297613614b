// Accuracy against training steps, for this run and the last.

/** @import { Frame } from "../lib/types.js" */
import { count } from "../lib/format.js";
import { makeSvg } from "./dom.js";

/**
 * @param {SVGSVGElement} svg @param {number} steps The length of the axis.
 * @param {Frame[]} frames @param {Frame[]} lastRun @param {Frame | undefined} now
 */
export function drawChart(svg, steps, frames, lastRun, now) {
  const { width, height } = svg.getBoundingClientRect();
  const rem = Number.parseFloat(getComputedStyle(document.documentElement).fontSize);
  const [left, top, bottom] = [2.5 * rem, 0.5 * rem, height - 1.5 * rem];
  const x = (/** @type {number} */ step) => left + ((width - left) * step) / steps;
  const y = (/** @type {number} */ accuracy) => bottom + (top - bottom) * accuracy;

  const rules = [0, 0.25, 0.5, 0.75, 1].flatMap((level) => [
    makeSvg("line", { x1: left, x2: width, y1: y(level), y2: y(level) }),
    makeSvg("text", { x: left - 6, y: y(level) + 4, "text-anchor": "end" }, `${100 * level}%`),
  ]);
  /** @param {Frame[]} run @param {string} kind */
  const curves = (run, kind) =>
    /** @type {const} */ (["held_out", "training"]).map((key) => {
      const points = run.map((frame) => `${x(frame.step)},${y(frame[key])}`).join(" ");
      return makeSvg("polyline", { points, class: `${key.replace("_", "-")} ${kind}` });
    });
  svg.replaceChildren(
    ...rules,
    makeSvg("text", { x: left, y: height - 4 }, "0"),
    makeSvg("text", { x: width, y: height - 4, "text-anchor": "end" }, `${count(steps)} steps`),
    now
      ? makeSvg("line", { class: "now", x1: x(now.step), x2: x(now.step), y1: top, y2: bottom })
      : "",
    ...curves(lastRun, "last"),
    ...curves(frames, ""),
  );
}
