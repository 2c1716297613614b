"""Accuracy on scripted pictures of held-out writers' digits, kind by kind. Needs Pendigits."""

import io

import numpy as np

from app.settings import Settings
from app.shipped import open_model, shipped_finder
from benchmarks.report import row
from model.data.sets import pen_digits
from model.pictures.decoding import decode
from model.pictures.reading import read_picture
from tests.scenes import KINDS, write

EACH = 30
PENS = (2, 7, 20)  # pixels wide, for a digit 170 to 300 high


def main():
    model, rng = open_model("digits"), np.random.default_rng(2027)
    digits, scores = pen_digits(Settings().data / "pendigits", "test"), {}
    for kind, picture_of in KINDS.items():
        right = []
        for number, index in enumerate(rng.choice(len(digits), EACH, replace=False)):
            ink = write(digits[index].strokes, PENS[number % 3], rng.uniform(170, 300))
            image = decode(io.BytesIO(picture_of(ink, rng)))
            label = read_picture(model, image, shipped_finder()).label
            right.append(label == str(digits[index].digit))
        scores[kind] = np.mean(right)
        row(kind, f"{scores[kind]:.1%}")
    row(f"All {len(KINDS)} kinds, {EACH} pictures of each", f"{np.mean(list(scores.values())):.1%}")
    row(f"The worst: {min(scores, key=scores.get)}", f"{min(scores.values()):.1%}")
