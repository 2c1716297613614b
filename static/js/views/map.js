// The test pictures as points, which glide from one layer's map to the next.

/** @import { LayerMaps } from "../lib/wire.js" */
import { within } from "../lib/grid.js";
import { context, keepSharp, theme } from "./paint.js";

const GLIDE = 700; // milliseconds
const REACH = 1.42; // from the middle to the edge; the homes are at 1
const calm = matchMedia("(prefers-reduced-motion: reduce)");

export class MapView {
  /** @type {{ maps: LayerMaps, labels: string[] } | null} */
  #data = null;
  /** @type {number[][] | undefined} */
  #own;
  #glide = { from: 0, to: 0, start: 0 };
  #cursor = 0;
  /** The points alone, which change only while they glide. */
  #cloud = document.createElement("canvas");

  /** @param {HTMLCanvasElement} canvas @param {(index: number) => void} onOpen */
  constructor(canvas, onOpen) {
    this.canvas = canvas;
    keepSharp(canvas, () => this.#paintAll());
    canvas.addEventListener("click", ({ offsetX, offsetY }) => {
      const [x, y] = [offsetX, offsetY].map((v) => ((2 * v) / canvas.clientWidth - 1) * REACH);
      const distances = this.#points().map((point) => Math.hypot(point[0] - x, point[1] - y));
      if (distances.length) onOpen(distances.indexOf(Math.min(...distances)));
    });
    canvas.addEventListener("keydown", (event) => {
      const step = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -1, ArrowDown: 1 }[event.key];
      if (!step) return;
      event.preventDefault();
      this.#cursor = within(this.#cursor + step, this.#points().length);
      onOpen(this.#cursor);
    });
  }

  /** @param {LayerMaps} maps @param {string[]} labels */
  setMaps(maps, labels) {
    this.#data = { maps, labels };
    this.#paintAll();
  }

  /** @param {number[][] | undefined} places The learner's own picture, in each layer. */
  setOwn(places) {
    this.#own = places;
    this.#paint();
  }

  /** @param {number} depth */
  glideTo(depth) {
    const isAtOnce = calm.matches || !this.#data;
    this.#glide = { from: isAtOnce ? depth : this.#depth(), to: depth, start: performance.now() };
    const glide = this.#glide;
    const frame = () => {
      const isThere = this.#depth() === depth;
      this.#paintAll();
      if (glide === this.#glide && !isThere) requestAnimationFrame(frame);
    };
    frame();
  }

  #depth() {
    const { from, to, start } = this.#glide;
    const done = (performance.now() - start) / GLIDE;
    return done >= 1 ? to : from + ((to - from) * (1 - Math.cos(Math.PI * done))) / 2;
  }

  /** @param {(layer: number) => number[]} placeIn @param {number} layers */
  #between(placeIn, layers, depth = this.#depth()) {
    const [from, to] = [Math.floor(depth), Math.ceil(depth)].map((layer) =>
      placeIn(within(layer, layers)),
    );
    return from.map((value, axis) => value + (to[axis] - value) * (depth % 1));
  }

  #points() {
    const [layers, depth] = [this.#data?.maps.layers ?? [], this.#depth()];
    return (layers[0]?.points ?? []).map((_, i) =>
      this.#between((layer) => layers[layer].points[i], layers.length, depth),
    );
  }

  /** @param {number[]} point */
  #onCanvas(point) {
    return point.map((v) => ((v / REACH + 1) * this.canvas.width) / 2);
  }

  #paintAll() {
    if (!this.#data) return;
    const [{ maps, labels }, { width, height }] = [this.#data, this.canvas];
    const brush = context(Object.assign(this.#cloud, { width, height }));
    const isDark = Number.parseInt(theme.card.slice(1, 3), 16) < 128;
    // Neighbours on the ring get hues that are far apart.
    const colour = (/** @type {number} */ label) =>
      `hsl(${(137.5 * label + 40) % 360}, 62%, ${isDark ? 64 : 40}%)`;
    brush.globalAlpha = 0.75;
    this.#points().forEach((point, i) => {
      const [x, y] = this.#onCanvas(point);
      brush.fillStyle = colour(maps.labels[i]);
      brush.beginPath();
      brush.arc(x, y, width / 170, 0, 2 * Math.PI);
      brush.fill();
    });
    Object.assign(brush, {
      globalAlpha: 1,
      textAlign: "center",
      textBaseline: "middle",
      strokeStyle: theme.card,
      lineWidth: width / 100,
    });
    brush.font = `700 ${width / (labels.some((each) => each.length > 2) ? 24 : 16)}px system-ui`;
    maps.homes.forEach((home, label) => {
      const [x, y] = this.#onCanvas(home.map((v) => 1.28 * v));
      const half = Math.min(brush.measureText(labels[label]).width, width / 4) / 2;
      const placed = /** @type {const} */ ([
        labels[label],
        Math.min(width - half, Math.max(half, x)),
        y,
        width / 4,
      ]);
      brush.fillStyle = colour(label);
      brush.strokeText(...placed);
      brush.fillText(...placed);
    });
    this.#paint();
  }

  #paint() {
    const [brush, own, { width, height }] = [context(this.canvas), this.#own, this.canvas];
    brush.clearRect(0, 0, width, height);
    if (this.#data) brush.drawImage(this.#cloud, 0, 0);
    if (!own) return;
    const [x, y] = this.#onCanvas(this.#between((layer) => own[layer], own.length));
    Object.assign(brush, { fillStyle: theme.lit, strokeStyle: theme.ink, lineWidth: width / 110 });
    brush.beginPath();
    brush.arc(x, y, width / 42, 0, 2 * Math.PI);
    brush.fill();
    brush.stroke();
  }
}
