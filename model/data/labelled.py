"""A set of labelled pictures."""

import hashlib
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

import numpy as np

from model.arrays import Bytes, Digests, Indices, Mask
from model.errors import InputError
from model.inputs import InputKind

MOST_CLASSES = 1000


def in_order(classes: Collection[str]) -> tuple[str, ...]:
    """Names that are numbers come first, as numbers: 2 before 10."""
    if len(classes) > MOST_CLASSES:
        raise InputError(f"There are {len(classes):,} classes. The limit is {MOST_CLASSES:,}.")
    return tuple(sorted(classes, key=lambda c: (0, int(c), c) if c.isdecimal() else (1, 0, c)))


def pixel_digest(pixels: Bytes) -> int:
    """Tells a picture from any other, and says nothing more about it. A grey one has the same
    digest with one channel as with three."""
    if pixels.shape[2] > 1 and (pixels == pixels[..., :1]).all():
        pixels = pixels[..., :1]
    return int.from_bytes(hashlib.sha256(pixels.tobytes()).digest()[:8]) ^ len(pixels)


@dataclass(frozen=True, eq=False)
class Labelled:
    pictures: Bytes  # (count, rows, columns, channels); a quarter of the memory of floats
    labels: Indices  # positions in `classes`
    classes: tuple[str, ...]
    kind: InputKind
    title: str  # what these are, to quote beside a figure: "MNIST test pictures"
    files: tuple[str, ...] = ()  # where each came from, if from a folder
    # Someone's own pictures are known by their content: a row for each, with the digest of its
    # pixels before they were fitted, and that of its file. Copies share the first.
    digests: Digests | None = None
    left_out: int = 0  # how many more there were, which a score may not count
    caveat: str = ""  # why a score on these may flatter, if it may

    def __len__(self) -> int:
        return len(self.labels)

    def identified(self) -> "Labelled":
        """With digests, for pictures that came from no files of their own."""
        digests = np.array([pixel_digest(each) for each in self.pictures], np.uint64)
        return replace(self, digests=np.column_stack([digests, digests]))

    def among(self, digests: Digests | None) -> Mask:
        """Which of these pictures are copies of those."""
        if self.digests is None or digests is None:
            return np.zeros(len(self), bool)
        return np.asarray(np.isin(self.digests, digests).any(axis=1))

    def take(self, indices: Indices) -> "Labelled":
        return replace(
            self,
            pictures=self.pictures[indices],
            labels=self.labels[indices],
            files=tuple(self.files[index] for index in indices) if self.files else (),
            digests=None if self.digests is None else self.digests[indices],
        )

    def joined(self, *others: "Labelled") -> "Labelled":
        sets = (self, *others)
        pictures = np.concatenate([each.pictures for each in sets])
        labels = np.concatenate([each.labels for each in sets])
        return Labelled(pictures, labels, self.classes, self.kind, self.title)

    def only(self, classes: Sequence[str]) -> "Labelled":
        """The pictures of these classes, labelled by their position among them."""
        if tuple(classes) == self.classes:
            return self
        if unknown := [name for name in classes if name not in self.classes]:
            raise InputError(f"There is no class {unknown[0]!r}. Try: {', '.join(self.classes)}.")
        return self.relabelled(classes)

    def relabelled(self, classes: Sequence[str]) -> "Labelled":
        """Like `only`, but some of the classes may have no pictures here."""
        labels = np.array(self.positions_in(classes))[self.labels]
        kept = np.flatnonzero(labels >= 0)
        return replace(self, labels=labels, classes=tuple(classes)).take(kept)

    def positions_in(self, classes: Sequence[str]) -> list[int]:
        """Where each of our classes is among those, or -1. "Cat" stands in for a missing "cat",
        and classes that are only numbered stand for named ones by their position."""
        if all(map(str.isdecimal, self.classes)) and not any(map(str.isdecimal, classes)):
            return [int(name) if int(name) < len(classes) else -1 for name in self.classes]
        exact = {name: position for position, name in enumerate(classes)}
        loose = {name.casefold(): exact[name] for name in set(classes) - set(self.classes)}
        return [exact.get(name, loose.get(name.casefold(), -1)) for name in self.classes]

    def first_of_each(self, count: int) -> "Labelled":
        return self.take(np.sort(np.concatenate([members[:count] for members in self._members()])))

    def split(self, share: float, tested: Digests | None = None) -> tuple["Labelled", "Labelled"]:
        """The pictures to train on, and a share of each class held out. Always the same share, so
        that runs can be compared, and copies stay together. A class with a single picture keeps
        it for training. Copies of `tested` pictures are the last to be held out."""
        rng = np.random.default_rng(0)
        identity = np.arange(len(self)) if self.digests is None else self.digests[:, 0]
        held = np.zeros(len(self), bool)
        in_test = identity[self.among(tested)]
        for members in self._members():
            distinct = rng.permutation(np.unique(identity[members]))
            if len(distinct) > 1:
                distinct = distinct[np.argsort(np.isin(distinct, in_test), kind="stable")]
                held |= np.isin(identity, distinct[: max(1, round(share * len(distinct)))])
        held_out = replace(self.take(np.flatnonzero(held)), title=f"held-out {self.title}")
        return self.take(np.flatnonzero(~held)), held_out

    def _members(self) -> list[Indices]:
        return [np.flatnonzero(self.labels == label) for label in range(len(self.classes))]
