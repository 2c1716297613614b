"""A set of labelled pictures."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from model.arrays import Bytes, Indices
from model.errors import InputError
from model.inputs import InputKind


@dataclass(frozen=True, eq=False)
class Labelled:
    pictures: Bytes  # (count, rows, columns, channels); a quarter of the memory of floats
    labels: Indices  # positions in `classes`
    classes: tuple[str, ...]
    kind: InputKind
    title: str  # what these are, to quote beside a figure: "MNIST test pictures"
    files: tuple[str, ...] = ()  # where each came from, if from a folder

    def __len__(self) -> int:
        return len(self.labels)

    def fingerprint(self) -> str:
        """Tells these pictures from others, and says nothing more about them."""
        return hashlib.sha256(self.pictures.tobytes()).hexdigest()[:16]

    def take(self, indices: Indices) -> "Labelled":
        files = tuple(self.files[index] for index in indices) if self.files else ()
        return replace(
            self, pictures=self.pictures[indices], labels=self.labels[indices], files=files
        )

    def joined(self, *others: "Labelled") -> "Labelled":
        sets = (self, *others)
        return replace(
            self,
            pictures=np.concatenate([each.pictures for each in sets]),
            labels=np.concatenate([each.labels for each in sets]),
        )

    def only(self, classes: Sequence[str]) -> "Labelled":
        """The pictures of these classes, labelled by their position among them."""
        if tuple(classes) == self.classes:
            return self
        if unknown := [name for name in classes if name not in self.classes]:
            raise InputError(f"There is no class {unknown[0]!r}. Try: {', '.join(self.classes)}.")
        return self.relabelled(classes)

    def relabelled(self, classes: Sequence[str]) -> "Labelled":
        """Like `only`, but some of the classes may have no pictures here."""
        positions = {name: position for position, name in enumerate(classes)}
        labels = np.array([positions.get(name, -1) for name in self.classes])[self.labels]
        return replace(self, labels=labels, classes=tuple(classes)).take(
            np.flatnonzero(labels >= 0)
        )

    def first_of_each(self, count: int) -> "Labelled":
        return self.take(np.sort(np.concatenate([members[:count] for members in self._members()])))

    def split(self, share: float) -> tuple["Labelled", "Labelled"]:
        """The pictures to train on, and a share of each class held out. Always the same share, so
        that runs can be compared. A class with a single picture keeps it for training."""
        rng = np.random.default_rng(0)
        held = np.zeros(len(self), bool)
        for members in self._members():
            if len(members) > 1:
                held[rng.permutation(members)[: max(1, round(share * len(members)))]] = True
        held_out = replace(self.take(np.flatnonzero(held)), title=f"held-out {self.title}")
        return self.take(np.flatnonzero(~held)), held_out

    def _members(self) -> list[Indices]:
        return [np.flatnonzero(self.labels == label) for label in range(len(self.classes))]
