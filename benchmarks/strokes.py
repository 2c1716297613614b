"""Accuracy on held-out writers' strokes, through the page's rasterizer. Needs Pendigits, Node."""

import json
import subprocess

import numpy as np

from app.assets import STATIC
from app.settings import Settings
from app.shipped import DIGIT_MODELS, open_model
from benchmarks.report import row
from model.data.sets import pen_digits

SCRIPT = f"""
import {{ readFileSync }} from "node:fs";
import {{ rasterize }} from "{(STATIC / "js/lib/raster.js").as_uri()}";
import {{ snap }} from "{(STATIC / "js/lib/drawing-code.js").as_uri()}";
for (const strokes of JSON.parse(readFileSync(0, "utf8"))) {{
  process.stdout.write(rasterize(strokes.map((stroke) => stroke.map(snap))));
}}
"""


def on_the_pad(strokes, size, rng):
    points = np.concatenate(strokes)
    scale = size / np.ptp(points, axis=0).max()
    corner = rng.uniform(0, 1 - scale * np.ptp(points, axis=0))
    return [((np.array(each) - points.min(axis=0)) * scale + corner).tolist() for each in strokes]


def main():
    digits, rng = pen_digits(Settings().data / "pendigits", "test"), np.random.default_rng(0)
    for size in (0.05, 0.3, 0.9):
        drawings = json.dumps([on_the_pad(each.strokes, size, rng) for each in digits]).encode()
        rasters = subprocess.check_output(
            ["node", "--input-type=module", "-e", SCRIPT], input=drawings
        )
        pictures = np.frombuffer(rasters, np.uint8).reshape(-1, 28, 28, 1)
        answers = {name: open_model(name).logits(pictures).argmax(axis=0) for name in DIGIT_MODELS}
        scores = (
            f"{name} {np.mean(said == [d.digit for d in digits]):.2%}"
            for name, said in answers.items()
        )
        row(f"{len(digits):,} digits, {size} of the pad, anywhere on it", ", ".join(scores))
