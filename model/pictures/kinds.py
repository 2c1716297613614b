"""Tells drawings from garments and photos, by a vote among some of a folder's pictures."""

import cv2
import numpy as np
from PIL import Image

from model.arrays import Mask
from model.inputs import DRAWING, GARMENT, PHOTO, InputKind
from model.pictures.fitting import border

SIDE = 64  # pixels: each picture is looked at in this size
GARMENT_VOTES, DRAWING_VOTES = 0.45, 0.6
COLOURLESS, TEXTURED, SMOOTH, APART = 4, 2, 10, 12  # in grey levels
MOSTLY = 0.65


def guess_kind(images: list[Image.Image]) -> InputKind:
    small = [image.resize((SIDE, SIDE), Image.Resampling.BOX) for image in images]
    if sum(map(_is_grey_thing, small)) > GARMENT_VOTES * len(small):
        return GARMENT
    return DRAWING if sum(map(_is_lines_on_paper, small)) > DRAWING_VOTES * len(small) else PHOTO


def _broad(mask: Mask, side: int) -> Mask:
    """Where a square of this side fits."""
    square = np.ones((side, side))
    return np.asarray(cv2.erode(mask.astype(np.uint8), square, borderValue=[0]), bool)


def _is_grey_thing(image: Image.Image) -> bool:
    """A broad, colourless shape on a plain ground."""
    grey = np.asarray(image.convert("L"), np.float32)
    away = np.abs(grey - np.median(border(grey)))
    shape = away > max(APART, away.max() / 8)
    broad = _broad(shape, SIDE // 4)
    corners = shape[[0, 0, -1, -1], [0, -1, 0, -1]]  # a shadow reaches these, and a thing does not
    is_grey = np.ptp(np.asarray(image), axis=2).mean() < COLOURLESS
    return bool(broad.any() and not corners.any() and is_grey and grey[broad].std() > TEXTURED)


def _is_lines_on_paper(image: Image.Image) -> bool:
    """Mostly smooth once its lines are gone, and with no textured thing in its middle."""
    grey = np.asarray(image.convert("L"))
    steps = cv2.morphologyEx(cv2.medianBlur(grey, 7), cv2.MORPH_GRADIENT, np.ones((3, 3)))
    smooth = steps < max(SMOOTH, steps.max() / 25)
    solid = (grey < border(grey).min() - 2 * APART) | (grey > border(grey).max() + 2 * APART)
    thing = _broad(solid, SIDE // 4)
    is_sheet = thing.mean() > 0.08 and smooth[thing].mean() > MOSTLY  # lying on a table
    return bool(smooth.mean() > MOSTLY and (not thing.any() or is_sheet))
