"""A model: a network, with what it takes, what it answers and where it came from."""

import string
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from model.arrays import Bytes, Floats, keep_freed_memory
from model.inputs import DRAWING, InputKind
from model.layers import Step
from model.loss import entropy, softmax
from model.network import Network

BATCH = 64  # pictures at a time: a LeNet's maps for this many stay in the processor's cache


@dataclass(frozen=True)
class Reading:
    """One picture's way through a network."""

    network: Network
    x: Floats
    steps: list[Step]
    label: str | None  # None for a drawing with no ink
    logits: Floats
    probabilities: Floats

    @property
    def entropy(self) -> float:
        return float(entropy(self.logits))

    def activations(self, stage: int) -> Floats:
        """Stage -1 is the input."""
        batch = self.x if stage < 0 else self.steps[self.network.stages[stage].last].output
        return batch[..., 0]


@dataclass(frozen=True, eq=False)
class Model:
    network: Network
    labels: tuple[str, ...]
    kind: InputKind
    recipe: dict[str, Any] = field(default_factory=dict)
    scores: dict[str, dict[str, float]] = field(default_factory=dict)
    note: str = ""  # a remark by whoever trained it, shown beside the scores

    @property
    def reads_digits(self) -> bool:
        return self.kind is DRAWING and set(self.labels) <= set(string.digits)

    def read(self, picture: Bytes | Floats) -> Reading:
        x = self.kind.to_network(picture.reshape(1, *self.kind.picture_shape))
        steps = self.network.forward(x)
        logits = steps[-1].output[:, 0].astype(np.float64)
        blank = self.kind is DRAWING and not picture.any()
        label = None if blank else self.labels[logits.argmax()]
        return Reading(self.network, x, steps, label, logits, softmax(logits))

    def read_batches(self, pictures: Bytes | Floats) -> Iterator[tuple[int, list[Step]]]:
        """Yields the number of each batch's first picture, and its way through the network."""
        keep_freed_memory()
        for start in range(0, len(pictures), BATCH):
            yield start, self.network.forward(self.kind.to_network(pictures[start : start + BATCH]))

    def logits(self, pictures: Bytes | Floats) -> Floats:
        """Shaped (classes, pictures)."""
        return np.concatenate(
            [steps[-1].output for _, steps in self.read_batches(pictures)], axis=1
        )
