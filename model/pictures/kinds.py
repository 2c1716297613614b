"""Tells drawings from garments and photos, by a vote among some of a folder's pictures."""

import numpy as np
from PIL import Image, ImageOps
from scipy import ndimage

from model.inputs import DRAWING, GARMENT, PHOTO, InputKind
from model.pictures.fitting import crop
from model.pictures.sheet import border, sheet_on_table

SIDE = 64


def guess_kind(images: list[Image.Image]) -> InputKind:
    small = [ImageOps.contain(image, (SIDE, SIDE), Image.Resampling.BOX) for image in images]
    garments, drawings = (sum(map(test, small)) for test in (_is_grey_thing, _is_lines_on_paper))
    if garments > 0.45 * len(small):
        return GARMENT
    return DRAWING if drawings > 0.6 * len(small) else PHOTO


def _is_grey_thing(image: Image.Image) -> bool:
    """A broad, colourless shape on a plain ground."""
    grey = np.asarray(image.convert("L"), np.float32)
    away = np.abs(grey - np.median(border(grey)))
    shape = away > max(12, away.max() / 8)
    broad = ndimage.minimum_filter(shape, SIDE // 4, mode="constant")
    corners = shape[[0, 0, -1, -1], [0, -1, 0, -1]]  # a shadow reaches these, and a thing does not
    colour = np.ptp(np.asarray(image), axis=2).mean()
    return bool(broad.any() and not corners.any() and colour < 4 and grey[broad].std() > 2)


def _is_lines_on_paper(image: Image.Image) -> bool:
    """Mostly smooth, and with nothing broad on it but shadows, which come in from the edge."""
    grey = np.asarray(image.convert("L"), np.float32)
    steps = ndimage.morphological_gradient(ndimage.median_filter(grey, 7), 3)
    smooth = steps < max(10, steps.max() / 25)
    solid = (grey < border(grey).min() - 25) | (grey > border(grey).max() + 25)
    broad = (
        solid.any() and ndimage.minimum_filter(solid, max(5, max(crop(solid).shape) * 2 // 5)).any()
    )
    return bool(smooth.mean() > 0.65 and (not broad or sheet_on_table(image) is not None))
