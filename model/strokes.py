"""Pen strokes as the 28×28 picture that the page would send for them.

This is static/js/lib/raster.js in NumPy, so that a network learns from what it will be shown. A
test holds the two to within a grey level.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from model.arrays import Bytes, Floats

SIDE, BOX = 28, 20  # MNIST fits a digit in 20×20
CENTRE = 14.5  # and puts its centre of mass in the middle of pixel 14
PEN = 2.5  # about the width of MNIST's strokes, in its pixels
SMALLEST = 0.01  # of the pad: a tap stays a dot

_MIDDLES = np.arange(SIDE, dtype=np.float32) + 0.5


def rasterize(strokes: Sequence[ArrayLike]) -> Bytes:
    """Each stroke is a list of (x, y), y down. At least one must have a point."""
    lines = [line for stroke in strokes if len(line := np.asarray(stroke, float))]
    ends = np.concatenate(lines)
    starts = np.concatenate([np.vstack([line[:1], line[:-1]]) for line in lines])
    low, high = ends.min(axis=0), ends.max(axis=0)
    scale = (BOX - PEN) / max(*(high - low), SMALLEST)
    shift = CENTRE - scale * (low + high) / 2
    ink = _ink(starts * scale + shift, ends * scale + shift)
    shift += CENTRE - np.array([ink.sum(axis=0), ink.sum(axis=1)]) @ _MIDDLES / ink.sum()
    return _ink(starts * scale + shift, ends * scale + shift).astype(np.uint8)


def _ink(starts: Floats, ends: Floats) -> Floats:
    """A pixel is inked by how far inside the pen's edge its middle lies."""
    x0, y0, dx, dy = np.hstack([starts, ends - starts]).T.astype(np.float32)[..., None, None]
    x, y = _MIDDLES - x0, _MIDDLES[:, None] - y0
    length_squared = np.maximum(dx * dx + dy * dy, 1e-12)
    along = np.clip(x * (dx / length_squared) + y * (dy / length_squared), 0, 1)
    distance = np.sqrt(((x - along * dx) ** 2 + (y - along * dy) ** 2).min(axis=0))
    ink: Floats = np.round(255 * np.clip(PEN / 2 + 0.5 - distance, 0, 1))
    return ink
