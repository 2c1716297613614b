"""Makes a shape of ink look as if it came from MNIST: same size, same place."""

import cv2
import numpy as np

from model.arrays import Bytes, Floats, Mask
from model.strokes import BOX, CENTRE, SIDE

FINE = 4  # the work is done this many times larger, so that edges come out smooth


def fitted(ink: Floats, turn: float = 0, width: float = 1) -> Bytes:
    """28×28 pixels from ink of 0 to 1, which has about MNIST's pen and is turned back by `turn`."""
    middle = (ink.shape[1] / 2, ink.shape[0] / 2)
    upright = cv2.getRotationMatrix2D(middle, float(np.degrees(turn)), 1) * [[width], [1]]
    points = np.argwhere(ink >= ink.max() / 2)[:, ::-1] @ upright[:, :2].T
    matrix = upright * FINE * BOX / (np.ptp(points, axis=0).max() + 1)
    moments = cv2.moments(ink)
    centre = np.array([moments["m10"], moments["m01"], moments["m00"]]) / moments["m00"]
    matrix[:, 2] += FINE * CENTRE - 0.5 - matrix @ centre
    fine = cv2.warpAffine(ink, matrix, (FINE * SIDE,) * 2, flags=cv2.INTER_CUBIC)
    # Enlarging blurs, so the edges are made as sharp again as a pen's are.
    sharp = np.clip(3 * (np.asarray(fine) / ink.max() - 0.5) + 0.5, 0, 1)
    pixels = cv2.resize(sharp, (SIDE, SIDE), interpolation=cv2.INTER_AREA)
    return np.asarray(np.round(255 * pixels), np.uint8)[..., None]


def bounds(mask: Mask) -> tuple[slice, slice]:
    left, top, width, height = cv2.boundingRect(mask.astype(np.uint8))
    return slice(top, top + height), slice(left, left + width)


def border(array: Floats | Bytes | Mask) -> Floats:
    return np.concatenate([array[0], array[-1], array[:, 0], array[:, -1]]).astype(np.float32)
