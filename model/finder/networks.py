"""The finder's two networks, what they are shown, and what their outputs mean.

The *detector* slides over a picture and says, for each 8×8 cell, whether a digit's centre is there
and what its box is. The *tracer* looks closely at one box. It says whether that really is one whole
digit, and marks that digit's ink, without its neighbours or the paper's lines.

Both also name the digit. That helps them to learn, and to doubt an answer, but it is never the
answer: the chosen model gives that.
"""

from dataclasses import dataclass, field
from typing import Any

import cv2
import numpy as np

from model.arrays import Floats, Shape
from model.layers import Convolution, Layer, ReLU
from model.network import Network

CELL = 8
SMALLEST, LARGEST = 18, 40  # the heights that the detector looks for
BOX_UNIT = 8  # pixels: it gives a box as its centre's offset and its size, in these
CROP, CROPPED_DIGIT, BLOCK = 32, 22, 4  # the tracer's picture, its box there, and one cell of it
TRACED_PEN = 2.5
BROADER_THAN_INK = 25  # pixels, at the scale of the digits that are looked for

# Which maps of the outputs mean what.
IS_DIGIT, CLASSES, BOX = 0, slice(1, 11), slice(11, 15)
TURN, INK = 11, slice(12, 12 + BLOCK**2)
MIDDLE = np.s_[:, 2:-2, 2:-2]  # the tracer's cells whose mean is its verdict


def _layers(first: int, hidden: list[tuple[int, int]], outputs: int) -> list[Layer]:
    layers: list[Layer] = [Convolution(first, 5, 2, (2, 2)), ReLU()]
    for filters, stride in hidden:
        layers += [Convolution(filters, 3, stride, (1, 1)), ReLU()]
    return [*layers, Convolution(outputs, 1)]


def new_detector(shape: Shape = (CELL, CELL)) -> Network:
    """Being all convolutions, it takes a picture of any size."""
    hidden = [(32, 2), (32, 1), (64, 2), (64, 1), (64, 1), (64, 1)]
    return Network((1, *shape), _layers(16, hidden, BOX.stop))


def new_tracer() -> Network:
    return Network((2, CROP, CROP), _layers(24, [(64, 2), (64, 1), (64, 1), (64, 1)], INK.stop))


@dataclass(frozen=True)
class Finder:
    detector: Network = field(default_factory=new_detector)
    tracer: Network = field(default_factory=new_tracer)
    recipe: dict[str, Any] = field(default_factory=dict)


def less_paper(grey: Floats) -> Floats:
    """The paper is what is left when all that is as narrow as ink is filled in. Without it, the
    edge of a shadow, which may be far stronger than the ink, is gone."""
    paper = cv2.morphologyEx(grey, cv2.MORPH_CLOSE, np.ones((BROADER_THAN_INK,) * 2))
    return np.asarray(grey - paper)


def evened(marks: Floats) -> Floats:
    """Each pixel beside its surroundings, so that faint pencil in a shadow looks like any ink."""
    detail = marks - cv2.blur(marks, (21, 21))
    spread = np.sqrt(np.maximum(0, cv2.blur(detail * detail, (41, 41))))
    # Where there is next to nothing, it is not blown up.
    contrast: Floats = detail / (1.5 * spread + 0.12 * spread.max() + 0.3)
    return contrast


def normalised(grey: Floats) -> Floats:
    """A picture as both networks are shown it."""
    return evened(less_paper(grey))


def cell_centres(shape: Shape) -> Floats:
    """Shaped (2, rows, columns): x and y."""
    return np.array(CELL * (np.indices(shape, np.float32)[::-1] + 0.5))


def boxes_of(output: Floats) -> Floats:
    """From the detector's maps for one picture to each cell's left, top, right and bottom."""
    offset, size = np.split(BOX_UNIT * output[BOX], 2)
    centre, half = cell_centres(output.shape[1:]) + offset, np.maximum(size, 0.5) / 2
    return np.concatenate([centre - half, centre + half])


def crop_placement(box: Floats) -> tuple[float, Floats]:
    """A place in the crop is a place in the picture times the first, plus the second."""
    scale = CROPPED_DIGIT / float((box[2:] - box[:2]).max())
    return scale, CROP / 2 - scale * (box[:2] + box[2:]) / 2


def cut_out(picture: Floats, box: Floats, border: int = cv2.BORDER_CONSTANT) -> Floats:
    scale, shift = crop_placement(box)
    # OpenCV counts from the middle of a pixel, and we count from its corner.
    matrix = np.column_stack([scale * np.eye(2), shift + (scale - 1) / 2])
    return np.asarray(cv2.warpAffine(picture, matrix, (CROP, CROP), borderMode=border), np.float32)


def crop(contrast: Floats, box: Floats) -> Floats:
    """The tracer's input: the picture round a box, and the box itself."""
    picture, scale = cut_out(contrast, box), crop_placement(box)[0]
    half = scale * (box[2:] - box[:2]) / 2
    across, down = np.clip(half[:, None] + 1.5 - np.abs(np.arange(CROP) + 0.5 - CROP / 2), 0, 1)
    return np.array([picture / (1.5 * picture.std() + 0.1), np.outer(down, across)], np.float32)


def as_picture(blocks: Floats) -> Floats:
    """The tracer gives the 16 pixels of each cell as 16 maps. This lays them out."""
    cells = CROP // BLOCK
    pixels = blocks.reshape(BLOCK, BLOCK, cells, cells, -1).transpose(2, 0, 3, 1, 4)
    return pixels.reshape(CROP, CROP, -1)


def as_blocks(picture: Floats) -> Floats:
    cells = CROP // BLOCK
    return (
        picture.reshape(cells, BLOCK, cells, BLOCK).transpose(1, 3, 0, 2).reshape(-1, cells, cells)
    )


def overlaps(boxes: Floats, others: Floats) -> Floats:
    """Intersection over union, for each pair. Narrow boxes are widened, for the sake of 1s."""

    def widened(each: Floats) -> Floats:
        spare = np.maximum(0, (each[:, 3] - each[:, 1]) / 2 - (each[:, 2] - each[:, 0])) / 2
        return each + np.outer(spare, (-1, 0, 1, 0))

    a, b = widened(boxes)[:, None], widened(others)[None]
    shared = np.maximum(0, np.minimum(a, b)[..., 2:] - np.maximum(a, b)[..., :2]).prod(axis=2)
    areas = sum((each[..., 2:] - each[..., :2]).prod(axis=2) for each in (a, b))
    ratio: Floats = shared / (areas - shared + 1e-9)
    return ratio
