"""A picture at each of the scales at which the finder looks at it."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from model.arrays import Floats
from model.finder import networks

MOST_PIXELS = 400_000  # at the finest scale, where a digit is then a fortieth of a photo's width
STEP = 2**0.5  # between scales, so that every digit is seen at two
BROADER_THAN_INK = 25  # pixels, at the scale of the digits that are looked for
FINEST_GRAIN, COARSEST_GRAIN = 0.3, 10  # in grey levels
ABOVE_GRAIN = 2.2  # times
NARROW = 0.25  # of a box's height
DARKER_SIDE = 30  # a percentile, which is on the dark side of any edge through the middle of a crop


@dataclass(frozen=True)
class Level:
    scale: Floats  # from a box in the picture to the same box here
    grey: Floats

    @cached_property
    def evenly_lit(self) -> Floats:
        """Less the paper, which is what is left when all that is as narrow as ink is filled in.
        So the edge of a shadow, which may be far stronger than the ink, is gone."""
        paper = cv2.morphologyEx(self.grey, cv2.MORPH_CLOSE, np.ones((BROADER_THAN_INK,) * 2))
        return np.asarray(self.grey - paper)

    @cached_property
    def contrast(self) -> Floats:
        return networks.normalised(self.evenly_lit)

    @cached_property
    def grain(self) -> float:
        """The paper's standard deviation, from the quietest quarter of it."""
        some = self.evenly_lit[::2, ::2]
        spread = 3 * np.percentile(np.abs(some - np.median(some)), 25)
        return float(np.clip(spread, FINEST_GRAIN, COARSEST_GRAIN))

    def ink_under(self, box: Floats, trace: Floats) -> float:
        """How much darker it is under a trace than beside it; 0 if that is only the grain, in which
        the networks can find shapes, or the edge of something broad, which can pass for a 1."""

        def darker(picture: Floats, percentile: float) -> float:
            around = networks.cut_out(picture, box, cv2.BORDER_REPLICATE)
            return float(np.percentile(around, percentile) - around[trace > 0.5].mean())

        if is_narrow(box) and darker(self.grey, DARKER_SIDE) < ABOVE_GRAIN * self.grain:
            return 0
        strength = darker(self.evenly_lit, 50)
        return strength if strength > ABOVE_GRAIN * self.grain else 0


def is_narrow(box: Floats) -> bool:
    return bool(box[2] - box[0] < NARROW * (box[3] - box[1]))


def pyramid(grey: Floats) -> Iterator[Level]:
    """Every scale at which a digit could be of the right size, finest first."""
    size, level = np.array(grey.shape[::-1]), grey
    scale = min((MOST_PIXELS / grey.size) ** 0.5, max(2, 1.5 * networks.LARGEST / size.max()))
    while (wanted := np.round(size * scale).astype(int)).max() > networks.SMALLEST:
        if wanted.min() < 2:
            return
        is_larger = wanted[0] > level.shape[1]
        smooth = cv2.INTER_CUBIC if is_larger else cv2.INTER_AREA
        resized = np.asarray(cv2.resize(level, wanted.tolist(), interpolation=smooth), np.float32)
        yield Level(np.tile(wanted / size, 2), resized)
        level, scale = level if is_larger else resized, scale / STEP
