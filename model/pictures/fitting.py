"""Makes a shape of ink look as if it came from MNIST: same pen, same size, same place."""

from collections.abc import Sequence

import numpy as np
from PIL import Image, ImageDraw
from scipy import ndimage

from model.arrays import Bytes, Floats, Mask

SIDE, BOX, CENTRE = 28, 20, 14  # MNIST fits a digit in 20×20, with its centre of mass at (14, 14)
PEN = 2.5  # about the width of MNIST's strokes, in its pixels
FINE = 4  # the work is done this many times larger, so that edges come out smooth
THICKEST_PEN = 1.25 * PEN  # a broader pen is slimmed to this; any more and thin joins would break


def fit_ink(ink: Mask) -> Bytes:
    """28×28 pixels from a mask of any size, which must hold some ink."""
    shape = _even_pen(_resized(crop(ink), (BOX - PEN) * FINE))
    return _centred(np.asarray(_scaled(crop(shape), BOX * FINE)) / np.float32(255))


def draw_strokes(strokes: Sequence[Sequence[tuple[float, float]]]) -> Mask:
    """Pen strokes as a thin line, for `fit_ink`."""
    lines = [np.array(stroke) for stroke in strokes if stroke]
    points = np.concatenate(lines)
    corner, size = points.min(axis=0), (BOX - PEN) * FINE - 1
    scale = size / max(np.ptp(points, axis=0).max(), 1e-9)
    sheet = Image.new("1", (round(size) + 1,) * 2)
    for line in lines:
        path = ((line - corner) * scale).round().ravel().tolist()
        ImageDraw.Draw(sheet).line(path[:2] + path, fill=1)
    return np.asarray(sheet)


def crop(ink: Mask) -> Mask:
    return ink[bounds(ink)]


def bounds(ink: Mask) -> tuple[slice, slice]:
    rows, columns = np.flatnonzero(ink.any(axis=1)), np.flatnonzero(ink.any(axis=0))
    return slice(rows[0], rows[-1] + 1), slice(columns[0], columns[-1] + 1)


def _scaled(ink: Mask, longer_side: float) -> Image.Image:
    scale = longer_side / max(ink.shape)
    height, width = (max(1, round(side * scale)) for side in ink.shape)
    smooth = Image.Resampling.BILINEAR if scale > 1 else Image.Resampling.BOX
    return Image.fromarray(ink * np.uint8(255)).resize((width, height), smooth)


def _resized(ink: Mask, longer_side: float) -> Mask:
    cover = np.asarray(_scaled(ink, longer_side))
    # Measured against its neighbours, so that a hairline survives however much it is shrunk.
    kept: Mask = cover > ndimage.maximum_filter(cover, 3) // 2
    return kept


def _even_pen(ink: Mask) -> Mask:
    ink = np.pad(ink, round(PEN * FINE))
    depth = ndimage.distance_transform_edt(ink)
    middle = ink & (depth >= ndimage.maximum_filter(depth, 3))
    width = 2 * float(np.median(depth[middle])) - 1
    if width > THICKEST_PEN * FINE:
        slimmed: Mask = depth > (width - THICKEST_PEN * FINE) / 2
        return slimmed | (ink & _grown(middle, PEN * FINE / 2))
    return _grown(ink, max(0, PEN * FINE - width) / 2)


def _grown(ink: Mask, radius: float) -> Mask:
    near: Mask = ndimage.distance_transform_edt(~ink) <= radius + 0.25
    return near


def _centred(fine: Floats) -> Bytes:
    row, column = ndimage.center_of_mass(fine)
    middle = (CENTRE + 0.5) * FINE - 0.5
    sheet = Image.new("F", (SIDE * FINE,) * 2)
    sheet.paste(Image.fromarray(fine), (round(middle - column), round(middle - row)))
    pixels: Bytes = (np.asarray(sheet.reduce(FINE)) * 255).round().astype(np.uint8)
    return pixels
