"""Cuts a garment from its plain ground as Fashion-MNIST was made: trimmed, and bright on black."""

import cv2
import numpy as np
from PIL import Image, ImageOps

from model.arrays import Bytes, Floats
from model.inputs import GARMENT
from model.pictures.fitting import border, bounds

SIDE = 280  # pixels: the picture is looked at in this size
FAINTEST, MOST_UNEVEN = 8, 40  # grey levels away from the ground
SMALLEST_PIECE = 0.05  # of the largest one's area
WHOLE = np.array([0.0, 0, 1, 1])


def find_garment(image: Image.Image) -> tuple[Bytes, Floats]:
    """Its pixels, and its box in shares of the picture."""
    grey = np.asarray(image.convert("L"))
    if grey.shape == GARMENT.size and np.percentile(border(grey), 15) < 3:
        return grey[..., None], WHOLE
    small = ImageOps.contain(image, (SIDE, SIDE)) if min(image.size) > SIDE else image
    colours = np.asarray(small, np.float32)
    corners = colours[[0, 0, -1, -1], [0, -1, 0, -1]]
    ground = np.median(np.concatenate([corners, [np.median(border(colours), axis=0)]]), axis=0)
    away = np.abs(colours - ground).mean(axis=2)
    unevenness = min(2.5 * float(np.median(border(away))), MOST_UNEVEN)
    apart = (away > max(FAINTEST, unevenness, away.max() / 12)).astype(np.uint8)
    count, pieces, stats, _ = cv2.connectedComponentsWithStats(apart, connectivity=4)
    sheet = Image.new("L", GARMENT.size)
    if count == 1:
        return np.asarray(sheet)[..., None], WHOLE
    areas = stats[1:, cv2.CC_STAT_AREA]
    thing = np.isin(pieces, np.flatnonzero(areas > SMALLEST_PIECE * areas.max()) + 1)
    rows, columns = bounds(thing)
    cut = Image.fromarray((away * thing)[rows, columns].astype(np.float32))
    width, height = (max(1, round(side * GARMENT.side / max(cut.size))) for side in cut.size)
    values = np.asarray(cut.resize((width, height), Image.Resampling.BOX))
    bright = Image.fromarray((values * (255 / values.max())).round().astype(np.uint8))
    sheet.paste(bright, ((GARMENT.side - width + 1) // 2, (GARMENT.side - height + 1) // 2))
    box = np.array([columns.start, rows.start, columns.stop, rows.stop]) / np.tile(small.size, 2)
    return np.asarray(sheet)[..., None], box
