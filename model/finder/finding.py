"""Finds every digit in a picture: looks at each scale, traces what it sees, and keeps the best."""

from dataclasses import dataclass, replace
from functools import cached_property

import cv2
import numpy as np

from model.arrays import Floats, cuts
from model.errors import TooLargeError
from model.finder import networks
from model.finder.detection import detections
from model.finder.levels import is_narrow, pyramid
from model.finder.networks import Finder
from model.layers.activations import sigmoid
from model.pictures.limits import MOST_DIGITS

FAINTEST_DETECTION = 0.15
MOST_TRACED = 4 * MOST_DIGITS
POSSIBLE, LIKELY, CERTAIN = 0.3, 0.5, 0.75  # scores: to be mentioned, counted, and beyond doubt
CONVINCING = 0.87  # with such a sighting, no other way of looking is tried
SHARED_INK = 0.5  # two sightings that share this much of either's ink are of one digit
SAME_PLACE = 0.45  # and so are two whose boxes overlap this much, as a thin 1 traced twice
MOST_MARGINED = 2000  # pixels high
HEAT_SIDE = 96


@dataclass(frozen=True)
class Sighting:
    box: Floats  # left, top, right and bottom, in the picture's pixels
    score: float
    trace: Floats  # its ink from 0 to 1, as the tracer drew it round the box
    turn: float  # of its line, as the tracer judged it
    contrast: float  # of its ink, in grey levels

    @property
    def size(self) -> float:
        return float((self.box[2:] - self.box[:2]).max())

    @property
    def centre(self) -> Floats:
        return (self.box[:2] + self.box[2:]) / 2

    @cached_property
    def points(self) -> Floats:
        """Where its ink is in the picture."""
        scale, shift = networks.crop_placement(self.box)
        return np.asarray((np.argwhere(self.trace > 0.5)[:, ::-1] + 0.5 - shift) / scale)

    def covers(self, points: Floats) -> Floats:
        scale, shift = networks.crop_placement(self.box)
        columns, rows = np.clip(points * scale + shift, 0, networks.CROP - 1).astype(int).T
        return np.asarray(cv2.dilate(self.trace, np.ones((2, 2)))[rows, columns] > 0.3)


def find_digits(finder: Finder, grey: Floats) -> tuple[list[Sighting], Floats]:
    """Whatever is possibly a digit, best first; and a heat map of the picture."""
    if 2 * grey.shape[1] < grey.shape[0] < 30 * grey.shape[1] and len(grey) < MOST_MARGINED:
        return _with_margins(finder, grey)
    found = _search(finder, grey)
    if _merit(found) < CONVINCING:  # it is the light that is the ink, perhaps
        inverted = _search(finder, -grey)
        is_sure = any(each.score >= CONVINCING for each in inverted[0])
        if is_sure and _merit(inverted) > _merit(found):
            return inverted
    if _merit(found) < LIKELY and (finest := next(pyramid(grey), None)):
        # A fine pen can be lost beside a dark band, such as its shadow, that passes for broad ink.
        again, heat = _search(finder, finest.evenly_lit)
        wide = [replace(e, box=e.box / finest.scale) for e in again if not is_narrow(e.box)]
        if _merit((wide, heat)) >= CONVINCING:
            return wide, heat
    return found


def _merit(found: tuple[list[Sighting], Floats]) -> float:
    """The best score. A mere line counts for less, since the gap between two strokes is one too."""
    return max((e.score * (0.85 if is_narrow(e.box) else 1) for e in found[0]), default=0)


def _with_margins(finder: Finder, grey: Floats) -> tuple[list[Sighting], Floats]:
    """A 1 that is cropped to its ink has no paper beside it to be told from."""
    margin = len(grey) // 3
    paper = np.percentile(grey, 90)
    sightings, heat = find_digits(
        finder, np.pad(grey, [(0, 0), (margin, margin)], constant_values=paper)
    )
    cut = heat.shape[1] * margin // (grey.shape[1] + 2 * margin)
    shift = np.array([margin, 0, margin, 0])
    return [replace(e, box=e.box - shift) for e in sightings], heat[:, cut : heat.shape[1] - cut]


def _search(finder: Finder, grey: Floats) -> tuple[list[Sighting], Floats]:
    heat_size = np.maximum(1, HEAT_SIDE * np.array(grey.shape[::-1]) // max(grey.shape))
    heat = np.zeros(heat_size[::-1], np.float32)
    seen = []
    for level in pyramid(grey):
        boxes, scores, cells = detections(finder.detector, level.contrast, FAINTEST_DETECTION)
        seen += [(score, level, box) for box, score in zip(boxes, scores, strict=True)]
        heat = np.maximum(heat, _stretched(cells, level.grey.shape, heat.shape))
    seen.sort(key=lambda each: -each[0])
    sightings = []
    for cut in cuts(min(len(seen), MOST_TRACED), 64):
        crops = [networks.crop(level.contrast, box) for _, level, box in seen[cut]]
        output = finder.tracer.output(np.stack(crops, axis=-1))
        verdicts = output[networks.MIDDLE].mean(axis=(1, 2)).T
        traces = sigmoid(networks.as_picture(output[networks.INK])).transpose(2, 0, 1)
        for (score, level, box), verdict, trace in zip(seen[cut], verdicts, traces, strict=True):
            # Both must agree, and the tracer, which has had the closer look, counts for more.
            both = float(score ** (1 / 3) * sigmoid(verdict[networks.IS_DIGIT]) ** (2 / 3))
            if both >= POSSIBLE and trace.max() > 0.5 and (ink := level.ink_under(box, trace)):
                turn = float(verdict[networks.TURN])
                sightings.append(Sighting(box / level.scale, both, trace.copy(), turn, ink))
    return _one_of_each(sightings), heat


def _stretched(cells: Floats, shape: tuple[int, ...], wanted: tuple[int, ...]) -> Floats:
    zoom = networks.CELL * np.array(wanted[::-1]) / shape[::-1]
    matrix = np.column_stack([np.diag(zoom), (zoom - 1) / 2])
    return np.asarray(cv2.warpAffine(cells, matrix, wanted[::-1]), np.float32)


def _one_of_each(sightings: list[Sighting]) -> list[Sighting]:
    """The same digit is seen at several scales, and the stem of a 4 can pass for a 1. So ink
    belongs to the best sighting that claims it, and a whole beats a part that scores alike."""
    kept: list[Sighting] = []
    boxes = np.empty((0, 4))
    for each in sorted(sightings, key=lambda each: -each.score * len(each.points) ** 0.05):
        touching = (boxes[:, :2] < each.box[2:] + 2) & (boxes[:, 2:] > each.box[:2] - 2)
        near = [kept[number] for number in np.flatnonzero(touching.all(axis=1))]
        if (networks.overlaps(each.box[None], boxes) > SAME_PLACE).any():
            continue
        if near and (
            np.any([other.covers(each.points) for other in near], axis=0).mean() > SHARED_INK
            or max(each.covers(other.points).mean() for other in near) > SHARED_INK
        ):
            continue
        kept.append(each)
        boxes = np.vstack([boxes, each.box])
    if sum(each.score >= LIKELY for each in kept) > MOST_DIGITS:
        raise TooLargeError(f"The picture holds more than {MOST_DIGITS} digits.")
    return kept
