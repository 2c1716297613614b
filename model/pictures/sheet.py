"""Finds the sheet in a photo that also shows what it lies on."""

import numpy as np
from PIL import Image
from scipy import ndimage

from model.arrays import Floats, Mask

THUMBNAIL = 96


def sheet_on_table(image: Image.Image) -> Mask | None:
    """Where, in the thumbnail, a sheet lies on a darker table or a blackboard on a lighter wall."""
    grey = np.asarray(thumbnail(image).convert("L"), np.float32)
    # A shape that reaches more of the picture's sides than this is a shadow, or its lit side.
    sheet = _bright_sheet(grey, most_sides=2)
    return _bright_sheet(-grey, most_sides=0) if sheet is None else sheet


def _bright_sheet(grey: Floats, most_sides: int) -> Mask | None:
    table, bright = np.percentile(border(grey), 30), np.percentile(grey, 92)
    if bright - table < 40:
        return None
    pieces, _ = ndimage.label(grey > (table + bright) / 2)
    paper = pieces == np.bincount(pieces.ravel())[1:].argmax() + 1
    sheet = ndimage.binary_fill_holes(paper)
    inner: Mask = ndimage.binary_erosion(sheet, iterations=2)
    is_sheet = (
        inner.any()
        and paper.sum() > 0.6 * sheet.sum()
        and sum(side.any() for side in sides(sheet)) <= most_sides
        and _is_broad_with_four_corners(sheet)
    )
    return inner if is_sheet else None


def _is_broad_with_four_corners(shape: Mask) -> bool:
    """True of a rectangle seen at a slant, and not of a bold 1 or 8."""
    points, turns = np.argwhere(shape), np.radians(np.arange(0, 360, 15))
    reach = points @ np.array([np.cos(turns), np.sin(turns)])
    widths = np.ptp(reach, axis=0) + 1
    # The furthest points in four directions at right angles are the corners, if there are any.
    a, b, c, d = points[reach.argmax(axis=0)].reshape(4, -1, 2)
    areas = np.abs(np.linalg.det(np.stack([a - c, b - d], axis=1))) / 2
    return bool(
        0.87 < areas.max() / len(points) < 1.08
        and len(points) > 0.7 * (widths * np.roll(widths, 6)).min()
        and widths.min() > 0.3 * max(widths.max(), min(shape.shape))
    )


def sides(array: Floats | Mask) -> list[Floats | Mask]:
    return [array[0], array[-1], array[:, 0], array[:, -1]]


def border(array: Floats | Mask) -> Floats:
    return np.concatenate(sides(array)).astype(np.float32)


def thumbnail(image: Image.Image, side: int = THUMBNAIL) -> Image.Image:
    scale = side / max(image.size)
    width, height = (max(1, round(length * scale)) for length in image.size)
    return image.resize((width, height), Image.Resampling.BOX)
