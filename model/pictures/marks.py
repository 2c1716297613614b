"""From contrast to marks of ink, and from marks to digits in reading order."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import ndimage

from model.arrays import Floats, Indices, Mask
from model.errors import TooLargeError

MOST_DIGITS = 40
MOST_MARKS = 200
SMALLEST_DIGIT = 0.025  # as a share of the picture's longer side; anything less is a speck


@dataclass(frozen=True, eq=False)
class Mark:
    points: Indices  # the (row, column) of each of its pixels

    @cached_property
    def start(self) -> Indices:
        return np.array(self.points.min(axis=0))

    @cached_property
    def end(self) -> Indices:
        return np.array(self.points.max(axis=0) + 1)

    @property
    def height(self) -> int:
        return int(self.end[0] - self.start[0])

    @property
    def size(self) -> int:
        return int((self.end - self.start).max())

    def __add__(self, other: "Mark") -> "Mark":
        return Mark(np.concatenate([self.points, other.points]))

    def mask(self) -> Mask:
        mask = np.zeros(self.end - self.start, bool)
        mask[tuple((self.points - self.start).T)] = True
        return mask

    def overlap(self, other: "Mark", axis: int) -> float:
        """How much of the shorter one's rows (axis 0) or columns (axis 1) the other shares."""
        shared = np.minimum(self.end, other.end) - np.maximum(self.start, other.start)
        return float((shared / np.minimum(self.end - self.start, other.end - other.start))[axis])

    def distance(self, other: "Mark") -> float:
        ours, theirs = (each.points[:: len(each.points) // 150 + 1] for each in (self, other))
        return float(np.hypot(*(ours.T[:, :, None] - theirs.T[:, None])).min())


def find_marks(contrast: Floats, floor: float, tight: bool) -> list[Mark]:
    """The connected pieces of ink, largest first."""
    # Lower the bar until something like writing shows: dirt can be darker than faint pencil.
    bar, smallest = float(contrast.max()) / 2, max(8, SMALLEST_DIGIT * max(contrast.shape))
    floor = max(floor, bar / 8)
    while bar > floor:
        marks = _marks(contrast > bar, tight)
        if marks and marks[0].size >= smallest:
            strength = float(np.percentile(contrast[tuple(marks[0].points.T)], 80))
            marks = _marks(contrast > max(floor, 0.4 * strength), tight)
            is_large = marks and marks[0].size >= smallest
            if is_large and strength > 1.6 * floor and _is_writing(marks[0], contrast, strength):
                return marks
        bar = bar / 2 if bar > 2.2 * floor or bar < 1.2 * floor else 1.1 * floor
    return []


def _is_writing(mark: Mark, contrast: Floats, strength: float) -> bool:
    """Not a round blot or a punched hole, and not a shadow, whose edges are soft."""
    inked = contrast[tuple(mark.points.T)]
    is_small = mark.size < 3 * SMALLEST_DIGIT * max(contrast.shape)
    is_speck = len(inked) > 0.5 * mark.size**2 or inked.max() > 2.2 * np.median(
        inked
    )  # and its halo
    if len(inked) > 0.65 * mark.size**2 or (is_small and is_speck):
        return False
    step = max(2, mark.size // 16)
    points = mark.points[:: len(mark.points) // 2000 + 1]
    limit = np.array(contrast.shape) - 1
    moves = step * np.array([[0, 1], [0, -1], [1, 0], [-1, 0]])
    around = np.min([contrast[tuple(np.clip(points + move, 0, limit).T)] for move in moves], axis=0)
    return bool(np.percentile(contrast[tuple(points.T)] - around, 90) > 0.4 * strength)


def _marks(ink: Mask, tight: bool) -> list[Mark]:
    bridged = ink.copy()  # over the one-pixel gaps that pencil leaves
    bridged[1:] |= ink[:-1]
    bridged[:, 1:] |= bridged[:, :-1].copy()
    pieces, _ = ndimage.label(bridged, np.ones((3, 3)))
    pieces *= ink
    boxes = ndimage.find_objects(pieces)
    marks = []
    for piece in np.argsort(-np.bincount(pieces[ink])[1:])[:MOST_MARKS]:
        rows, columns = boxes[piece]
        points = np.argwhere(pieces[rows, columns] == piece + 1)
        marks.append(Mark(points + np.array([rows.start, columns.start])))
    marks = sorted(_mended(marks, ink), key=lambda mark: -mark.size)
    return marks if tight else [mark for mark in marks if not _is_surround(mark, marks, ink.shape)]


def _mended(marks: list[Mark], ink: Mask) -> list[Mark]:
    """Joins the crumbs that chalk or a skipping pen leaves, but not digits that stand close."""
    if not 4 <= len(marks) < MOST_MARKS:  # so many are noise, which must stay apart
        return marks
    clusters, _ = ndimage.label(ndimage.maximum_filter(ink, max(ink.shape) // 50 + 1))
    members: dict[int, list[Mark]] = {}
    for mark in marks:
        members.setdefault(clusters[tuple(mark.points[0])], []).append(mark)
    mended = []
    for pieces in members.values():
        whole = Mark(np.concatenate([piece.points for piece in pieces]))
        is_crumbs = len(pieces) > 3 and np.median([p.size for p in pieces]) < 0.4 * whole.height
        mended += [whole] if is_crumbs else pieces
    return mended


def _is_surround(mark: Mark, marks: list[Mark], shape: tuple[int, ...]) -> bool:
    """The edge of the page, a table or a finger; or a box or ring round the writing."""

    def near_edge(start: Indices, end: Indices, share: float) -> float:
        gaps = np.minimum(mark.points - start, end - 1 - mark.points) / (end - start)
        return float((gaps.min(axis=1) < share).mean())

    origin, corner = np.zeros(2, np.intp), np.array(shape)
    if (mark.start == origin).any() or (mark.end == corner).any():
        clear = (m for m in marks if (m.start > origin).all() and (m.end < corner).all())
        if near_edge(origin, corner, 0.12) > 0.6 or any(m.size > mark.size / 2 for m in clear):
            return True
    inside = [
        m
        for m in marks
        if (m.start > mark.start).all() and (m.end < mark.end).all() and m.size > mark.height / 10
    ]
    if not inside:
        return False
    enclosed = ndimage.binary_fill_holes(mark.mask())
    encloses = any(
        m.height > mark.height / 4 and enclosed[tuple(m.points[0] - mark.start)] for m in inside
    )
    return encloses or near_edge(mark.start, mark.end, 0.08) > 0.9


def as_one(marks: list[Mark]) -> Mark:
    """Everything but the stray specks, as a single symbol."""
    main = marks[0]
    kept = (m for m in marks[1:] if m.size > main.size / 5 or main.distance(m) < main.size / 3)
    return sum(kept, main)


def as_rows_of_digits(marks: list[Mark]) -> list[list[Mark]]:
    tallest = max(mark.height for mark in marks)
    digits: list[Mark] = []
    for mark in sorted(marks, key=lambda mark: -mark.height):
        nearby = [
            d
            for d in digits
            if (np.maximum(d.start - mark.end, mark.start - d.end) < tallest).all()
        ]
        owner = min(
            nearby, key=lambda d: mark.distance(d) * (2 - (mark.overlap(d, 1) > 0.3)), default=None
        )
        if owner is not None and _belongs(mark, owner, tallest):
            digits[digits.index(owner)] = owner + mark
            tallest = max(digit.height for digit in digits)
        elif mark.height > 0.4 * tallest and (not digits or len(mark.points) < 0.65 * mark.size**2):
            digits.append(mark)
        if len(digits) > MOST_DIGITS:
            raise TooLargeError(f"The picture holds more than {MOST_DIGITS} separate marks.")

    rows: list[list[Mark]] = []
    for digit in sorted(digits, key=lambda digit: int(digit.start[1])):
        row = next((row for row in rows if row[-1].overlap(digit, 0) > 0.3), None)
        if row is None:
            rows.append([digit])
        else:
            row.append(digit)
    rows = [row for row in rows if max(digit.height for digit in row) > 0.6 * tallest]
    return sorted(rows, key=lambda row: int(row[0].start[0]))


def _belongs(mark: Mark, digit: Mark, tallest: int) -> bool:
    """Whether a mark is a loose part of a digit, such as the top of a 5 or the stem of a 4."""
    gap = mark.distance(digit) / tallest
    if mark.size < 0.12 * tallest:
        return gap < 0.08
    if mark.size > max(tallest, 6 * mark.height) and mark.start[0] > digit.end[0] - tallest / 10:
        return False  # an underline
    if mark.overlap(digit, 1) > 0.3 and mark.overlap(digit, 0) < 0.5:  # one above the other
        return gap < (0.6 if mark.height < 0.5 * tallest else 0.25)
    if mark.height < 0.4 * tallest:
        return gap < 0.4
    if mark.height < 0.72 * digit.height:
        return gap < 0.15 or mark.overlap(digit, 1) > 0.6
    return gap < 0.12 and mark.overlap(digit, 1) > 0.8
