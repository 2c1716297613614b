"""Makes a shape of ink look as if it came from MNIST: same size, same place."""

import cv2
import numpy as np

from model.arrays import Bytes, Floats, Mask
from model.strokes import BOX, CENTRE, SIDE

FINE = 4  # the work is done this many times larger, so that edges come out smooth
# Most of MNIST leans to the right, so an upright 6, as in print, is strange to its models. But a
# flagged 1 that leans is a 7, so what is narrow is stood up.
WIDTHS, SLANTS = (0.35, 0.48), (0, 0.4)  # both as shares of the height


def fitted(ink: Floats, turn: float = 0, is_slanted: bool = False) -> Bytes:
    """28×28 pixels from ink of 0 to 1, which has about MNIST's pen and is turned back by `turn`.
    If `is_slanted`, it is then sheared until it leans as MNIST's digits do."""
    moments = cv2.moments(ink)
    upright = np.asarray(cv2.getRotationMatrix2D((0, 0), float(np.degrees(turn)), 1), float)
    if is_slanted:
        upright[0] += _shear(moments, upright[:, :2]) * upright[1]
    points = np.argwhere(ink >= ink.max() / 2)[:, ::-1] @ upright[:, :2].T
    matrix = upright * FINE * BOX / (np.ptp(points, axis=0).max() + 1)
    centre = np.array([moments["m10"], moments["m01"], moments["m00"]]) / moments["m00"]
    matrix[:, 2] += FINE * CENTRE - 0.5 - matrix @ centre
    fine = cv2.warpAffine(ink, matrix, (FINE * SIDE,) * 2, flags=cv2.INTER_CUBIC)
    # Enlarging blurs, so the edges are made as sharp again as a pen's are.
    sharp = np.clip(3 * (np.asarray(fine) / ink.max() - 0.5) + 0.5, 0, 1)
    pixels = cv2.resize(sharp, (SIDE, SIDE), interpolation=cv2.INTER_AREA)
    return np.asarray(np.round(255 * pixels), np.uint8)[..., None]


def _shear(moments: dict[str, float], turning: Floats) -> float:
    spread = [[moments["mu20"], moments["mu11"]], [moments["mu11"], moments["mu02"]]]
    (across, together), (_, down) = turning @ spread @ turning.T + 1e-6 * np.eye(2)
    width = np.sqrt(max(0, across / down - (together / down) ** 2))
    return -float(np.clip(together / down + np.interp(width, WIDTHS, SLANTS), -1, 1))


def bounds(mask: Mask) -> tuple[slice, slice]:
    left, top, width, height = cv2.boundingRect(mask.astype(np.uint8))
    return slice(top, top + height), slice(left, left + width)


def border(array: Floats | Bytes | Mask) -> Floats:
    return np.concatenate([array[0], array[-1], array[:, 0], array[:, -1]]).astype(np.float32)
