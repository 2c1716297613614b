"""Erases the printed lines of ruled and squared paper, and keeps the strokes that cross them."""

import numpy as np
from scipy import ndimage

from model.arrays import Floats, Indices

SLOPES = np.linspace(-0.2, 0.2, 161)  # a page photographed up to 11° askew
COLUMNS = 40  # a line is looked for in this many places across the page
MOST_RULES = 150


def erase_rules(contrast: Floats, floor: float) -> None:
    """In place, first across and then down."""
    for view in (contrast, contrast.T):
        for rows in _find_rules(view, floor):
            _erase(view, rows)


def _reach(contrast: Floats) -> int:
    """Half the thickness of the broadest line that counts as printed."""
    return max(3, max(contrast.shape) // 130)


def _find_rules(contrast: Floats, floor: float) -> list[Indices]:
    """Each rule's row in every column. A Hough transform: thin marks vote for lines."""
    height, width = contrast.shape
    if min(height, width) < COLUMNS:
        return []
    columns = np.linspace(0, width - 1, COLUMNS).astype(int)
    samples = contrast[:, columns]
    thin = samples - ndimage.grey_opening(samples, (2 * _reach(contrast), 1))
    ridge = (thin > 0.7 * floor) & (thin == ndimage.maximum_filter1d(thin, 5, axis=0))
    rows, places = np.nonzero(ndimage.maximum_filter1d(ridge, 3, axis=0))
    offsets = columns - width / 2
    starts = np.round(rows - SLOPES[:, None] * offsets[places]).astype(int) + width
    votes = np.array([np.bincount(each, minlength=height + 2 * width) for each in starts])

    rules: list[Floats] = []
    strongest = votes.max()
    while votes.max() >= 0.55 * COLUMNS and len(rules) < MOST_RULES:
        slope, start = np.unravel_index(votes.argmax(), votes.shape)
        votes[:, max(0, start - 5) : start + 6] = 0
        rules.append(np.round(start - width + SLOPES[slope] * (np.arange(width) - width / 2)))
    # The straight strokes of a large digit are few, and stop short of the edges.
    printed = strongest >= (0.8 if len(rules) > 3 else 0.97) * COLUMNS
    return [rule.astype(np.intp) for rule in rules] if printed else []


def _erase(contrast: Floats, rule: Indices) -> None:
    height, width = contrast.shape
    reach = _reach(contrast) + 2
    rows = np.clip(rule + np.arange(-reach, reach + 1)[:, None], 0, height - 1)
    strip = contrast[rows, np.arange(width)]
    profile = np.median(strip, axis=1)
    inside = np.flatnonzero(profile >= min(profile.max() / 5, profile.max()))
    top, bottom = max(1, inside[0] - 1), min(2 * reach - 1, inside[-1] + 1)
    band = strip[top : bottom + 1]
    # What stays is ink on both sides of the line, which is crossing it, and ink darker than it.
    above, below = ndimage.maximum_filter1d(strip[[top - 1, bottom + 1]], len(band) | 1, axis=1)
    crossing = np.minimum(band, np.minimum(above, below))
    darker = band * (band > 1.4 * np.percentile(band.max(axis=0), 60))
    contrast[rows[top : bottom + 1], np.arange(width)] = np.maximum(crossing, darker)
