"""Small random changes to training pictures, so that a network never sees the same one twice."""

from functools import cache

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from model.arrays import Bytes, Floats
from model.inputs import DRAWING, PHOTO, InputKind

BUMPS = 4  # the elastic part of a warp is a 4×4 grid of smooth bumps


def distort(
    pictures: Bytes, kind: InputKind, strength: float, rng: np.random.Generator
) -> Bytes | Floats:
    if strength == 0:
        return pictures
    if kind is DRAWING:
        return _warp(pictures, strength, rng)
    return _shift_flip_and_cover(pictures, kind, strength, rng)


def _warp(pictures: Bytes, strength: float, rng: np.random.Generator) -> Floats:
    """Turns, stretches, slants, shifts and wobbles each drawing, as another hand might."""
    count, side = pictures.shape[:2]
    places, moves = _warp_basis(side)
    amounts = rng.standard_normal((count, len(moves)), np.float32)
    amounts *= strength * rng.random((count, 1), np.float32)  # some are hardly changed
    # Where each new pixel is fetched from, in a copy of its picture with a black border.
    source = np.clip(amounts @ moves + places, 0, side + 0.999).reshape(count, 2, -1)
    whole = np.floor(source)
    down, across = (source - whole).swapaxes(0, 1)
    width = side + 2
    bordered = np.zeros((count, width, width), np.float32)
    bordered[:, 1:-1, 1:-1] = pictures[..., 0]
    index = (whole[:, 0] * width + whole[:, 1]).astype(np.intp)
    index += np.arange(count)[:, None] * width**2

    def blend_across(offset: int) -> Floats:
        left, right = (bordered.ravel()[offset + step :].take(index) for step in (0, 1))
        blended: Floats = left + (right - left) * across
        return blended

    above, below = blend_across(0), blend_across(width)
    warped: Floats = above + (below - above) * down
    return warped.reshape(pictures.shape)


@cache
def _warp_basis(side: int) -> tuple[Floats, Floats]:
    """Each pixel's (row, column), and the moves that a warp is a random mixture of."""
    rows, columns = np.indices((side, side)).reshape(2, -1)
    y, x, still = rows - side / 2, columns - side / 2, np.zeros(side**2)
    centres = np.linspace(-10, 10, BUMPS)
    bumps = [np.exp(-((y - cy) ** 2 + (x - cx) ** 2) / 32) for cy in centres for cx in centres]
    moves = [
        (0.17 * x, -0.17 * y),  # turn
        (0.09 * y, still),  # taller
        (still, 0.15 * x),  # wider
        (still, 0.17 * y),  # slant
        (still + 0.7, still),  # shift
        (still, still + 0.7),
        *[(1.3 * bump, still) for bump in bumps],
        *[(still, 1.3 * bump) for bump in bumps],
    ]
    places = np.concatenate([rows, columns]) + 1
    return places.astype(np.float32), np.array(moves, np.float32).reshape(len(moves), -1)


def _shift_flip_and_cover(
    pictures: Bytes, kind: InputKind, strength: float, rng: np.random.Generator
) -> Bytes:
    """Shifts by whole pixels, which blurs nothing; mirrors half; hides a square in half."""
    count, side = pictures.shape[:2]
    reach = round(strength * (3 if kind is PHOTO else 1))
    padded = np.pad(pictures, [(0, 0), (reach, reach), (reach, reach), (0, 0)], mode="edge")
    windows = sliding_window_view(padded, kind.picture_shape, axis=(1, 2, 3))
    top, left = rng.integers(2 * reach + 1, size=(2, count))
    shifted: Bytes = windows[np.arange(count), top, left, 0]
    shifted[::2] = shifted[::2, :, ::-1]  # a batch is in random order, so these are a random half
    cover = min(round(strength * side / 3), side // 2)
    for picture in shifted[: count // 2]:
        row, column = rng.integers(side - cover + 1, size=2)
        picture[row : row + cover, column : column + cover] = kind.centre
    return shifted
