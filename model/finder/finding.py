"""Finds every digit in a picture: looks at each scale, traces what it sees, and keeps the best."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from model.arrays import Floats, cuts
from model.errors import TooLargeError
from model.finder import networks
from model.finder.detection import detections
from model.finder.networks import Finder
from model.layers.activations import sigmoid
from model.pictures.limits import MOST_DIGITS

MOST_PIXELS = 400_000  # at the finest scale, where a digit is then a fortieth of a photo's width
STEP = 2**0.5  # between scales, so that every digit is seen at two
FAINTEST_DETECTION = 0.15
MOST_TRACED = 4 * MOST_DIGITS
POSSIBLE, LIKELY, CERTAIN = 0.3, 0.5, 0.75  # scores: to be mentioned, counted, and beyond doubt
SHARED_INK = 0.5  # two sightings that share this much of either's ink are of one digit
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
    heat_size = np.maximum(1, HEAT_SIDE * np.array(grey.shape[::-1]) // max(grey.shape))
    heat = np.zeros(heat_size[::-1], np.float32)
    seen = []
    for scale, level in _pyramid(grey):
        contrast = networks.normalised(level)
        boxes, scores, cells = detections(finder.detector, contrast, FAINTEST_DETECTION)
        seen += [
            (score, scale, level, contrast, box) for box, score in zip(boxes, scores, strict=True)
        ]
        heat = np.maximum(heat, _stretched(cells, level.shape, heat.shape))
    seen.sort(key=lambda each: -each[0])
    sightings = []
    for cut in cuts(min(len(seen), MOST_TRACED), 64):
        crops = np.stack([networks.crop(contrast, box) for *_, contrast, box in seen[cut]], axis=-1)
        output = finder.tracer.output(crops)
        verdicts = output[networks.MIDDLE].mean(axis=(1, 2)).T
        traces = sigmoid(networks.as_picture(output[networks.INK])).transpose(2, 0, 1)
        for (score, scale, level, _, box), verdict, trace in zip(
            seen[cut], verdicts, traces, strict=True
        ):
            # Both must agree, and the tracer, which has had the closer look, counts for more.
            both = float(score ** (1 / 3) * sigmoid(verdict[networks.IS_DIGIT]) ** (2 / 3))
            if both >= POSSIBLE and trace.max() > 0.5:
                turn, strength = float(verdict[networks.TURN]), _contrast(level, box)
                sightings.append(Sighting(box / scale, both, trace.copy(), turn, strength))
    return _one_of_each(sightings), heat


def _pyramid(grey: Floats) -> Iterator[tuple[Floats, Floats]]:
    """The picture at every scale at which a digit could be of the right size; and that scale."""
    size, level = np.array(grey.shape[::-1]), grey
    scale = min((MOST_PIXELS / grey.size) ** 0.5, max(2, 1.5 * networks.LARGEST / size.max()))
    while (wanted := np.round(size * scale).astype(int)).max() > networks.SMALLEST:
        if wanted.min() < 2:
            return
        is_larger = wanted[0] > level.shape[1]
        smooth = cv2.INTER_CUBIC if is_larger else cv2.INTER_AREA
        resized = np.asarray(cv2.resize(level, wanted.tolist(), interpolation=smooth), np.float32)
        yield np.tile(wanted / size, 2), resized
        level, scale = level if is_larger else resized, scale / STEP


def _stretched(cells: Floats, shape: tuple[int, ...], wanted: tuple[int, ...]) -> Floats:
    zoom = networks.CELL * np.array(wanted[::-1]) / shape[::-1]
    matrix = np.column_stack([np.diag(zoom), (zoom - 1) / 2])
    return np.asarray(cv2.warpAffine(cells, matrix, wanted[::-1]), np.float32)


def _contrast(level: Floats, box: Floats) -> float:
    left, top, right, bottom = np.maximum(0, box + np.array([-2, -2, 3, 3])).astype(int)
    patch = level[top:bottom, left:right]
    return float(np.ptp(patch)) if patch.size else 0


def _one_of_each(sightings: list[Sighting]) -> list[Sighting]:
    """The same digit is seen at several scales, and the stem of a 4 can pass for a 1. So ink
    belongs to the best sighting that claims it, and a whole beats a part that scores alike."""
    kept: list[Sighting] = []
    boxes = np.empty((0, 4))
    for each in sorted(sightings, key=lambda each: -each.score * len(each.points) ** 0.05):
        touching = (boxes[:, :2] < each.box[2:] + 2) & (boxes[:, 2:] > each.box[:2] - 2)
        near = [kept[number] for number in np.flatnonzero(touching.all(axis=1))]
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
