"""Cuts out a drawing that is no digit, which the finder knows nothing about."""

import cv2
import numpy as np

from model.arrays import Floats, Mask
from model.pictures.fitting import bounds
from model.strokes import BOX, PEN

SIDE = 400  # pixels: the picture is looked at in this size
WIDEST_PEN = 0.1  # of that side; what is broader is a shadow or a table
FAINTEST_INK, ABOVE_GRAIN = 7, 6  # in grey levels, and in multiples of the paper's grain
RULE_LENGTH, STEEPEST_RULE = 0.9, 8  # of the picture's side; and in degrees
SPECK, SMALLEST = 0.2, 0.04  # of the largest mark's size, and of the picture's side
FINE = 4  # the pen is evened out at this many times MNIST's size


def find_symbol(grey: Floats) -> tuple[Floats, Floats] | None:
    """Its ink with MNIST's pen, and its box in shares of the picture. Blank paper has none."""
    scale = SIDE / max(grey.shape)
    size = [max(1, round(side * scale)) for side in grey.shape[::-1]]
    smooth = cv2.INTER_AREA if scale < 1 else cv2.INTER_LINEAR
    small = cv2.GaussianBlur(cv2.resize(grey, size, interpolation=smooth), (3, 3), 0)
    # In a picture that is small or cropped to the ink, the pen takes up more of it.
    pen = round(SIDE * WIDEST_PEN * (3 if scale > 2 else 1)) | 1
    padded = np.pad(small, pen, "edge" if scale <= 2 else "maximum")
    contrast = cv2.morphologyEx(padded, cv2.MORPH_BLACKHAT, np.ones((pen, pen)))[pen:-pen, pen:-pen]
    contrast = contrast - np.median(contrast)
    floor = max(FAINTEST_INK, ABOVE_GRAIN * float(np.median(np.abs(contrast))))
    rest = _without_rules(contrast, floor)
    ink = _main_marks(rest > max(floor, 0.4 * rest.max()), ruled=rest is not contrast)
    if ink is None:
        return None
    rows, columns = bounds(ink)
    box = np.array([columns.start, rows.start, columns.stop, rows.stop]) / np.tile(size, 2)
    return _with_even_pen(ink[rows, columns]), box


def _without_rules(contrast: Floats, floor: float) -> Floats:
    """Takes away printed lines: several thin ones that run from side to side."""
    thin = cv2.morphologyEx(contrast, cv2.MORPH_TOPHAT, np.ones((5, 5))) > floor / 2
    rules = np.zeros(contrast.shape, np.uint8)
    for view, found in ((thin, rules), (thin.T, rules.T)):
        marks, level = np.ascontiguousarray(view, np.uint8), np.radians(90)
        tilt, votes = np.radians(STEEPEST_RULE), int(0.7 * RULE_LENGTH * view.shape[1]) + 1
        lines = cv2.HoughLines(marks, 1, tilt / 40, votes, None, 0, 0, level - tilt, level + tilt)
        lines = np.empty((0, 2)) if lines is None else lines.reshape(-1, 2)
        if len(np.unique(lines[:, 0] // 10)) >= 3:
            y, x = np.arange(len(view))[:, None], np.arange(view.shape[1])
            for distance, angle in lines[:200]:
                found |= np.abs(x * np.cos(angle) + y * np.sin(angle) - distance) < 2
    if not rules.any():
        return contrast
    # What crosses a rule is joined up again from both sides.
    darker = contrast > 1.5 * np.percentile(contrast[rules > 0], 80)
    rest = np.where((rules > 0) & ~darker, 0, contrast)
    return np.minimum(contrast, cv2.morphologyEx(rest, cv2.MORPH_CLOSE, np.ones((7, 7))))


def _main_marks(ink: Mask, ruled: bool) -> Mask | None:
    """All but specks, and what comes in from the edge, unless the picture is cropped to that."""
    joined = cv2.dilate(ink.astype(np.uint8), np.ones((3, 3)))
    _, pieces, stats, _ = cv2.connectedComponentsWithStats(joined)
    starts, sizes = stats[1:, :2], stats[1:, 2:4].max(axis=1, initial=0)
    inside = ((starts > 0) & (starts + stats[1:, 2:4] < ink.shape[::-1])).all(axis=1)
    if ruled or (sizes[inside] > SPECK * sizes.max(initial=0)).any():
        sizes = sizes * inside
    if sizes.max(initial=0) < SMALLEST * SIDE:
        return None
    return np.isin(pieces, 1 + np.flatnonzero(sizes > SPECK * sizes.max())) & ink


def _with_even_pen(ink: Mask) -> Floats:
    scale = (BOX - PEN) * FINE / max(ink.shape)
    size = [max(1, round(side * scale)) for side in ink.shape[::-1]]
    cover = cv2.resize(ink.astype(np.float32), size, interpolation=cv2.INTER_AREA)
    # Measured against its neighbours, so that a hairline survives however much it is shrunk.
    shape = np.pad(cover > cv2.dilate(cover, np.ones((3, 3))) / 2, round(PEN * FINE))
    depth, distance = (
        cv2.distanceTransform(each.astype(np.uint8), cv2.DIST_L2, 5) for each in (shape, ~shape)
    )
    middle = shape & (depth >= cv2.dilate(depth, np.ones((3, 3))))
    missing = PEN * FINE - (2 * float(np.median(depth[middle])) - 1)
    return np.asarray(distance <= max(0, missing) / 2 + 0.25, np.float32)
