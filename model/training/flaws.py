"""Training pictures spoiled on purpose, to show that a network learns only what it is shown."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from model.arrays import Floats, Mask
from model.data.labelled import Labelled

# From the training and the held-out pictures, each gives spoiled training pictures, and groups of
# the held-out ones that are worth scoring apart.
Flawed = tuple[Labelled, dict[str, Mask]]

MISSING = 7


def missing_class(training: Labelled, held_out: Labelled) -> Flawed:
    label = min(MISSING, len(training.classes) - 1)
    is_missing = held_out.labels == label
    groups = {f"“{training.classes[label]}”": is_missing, "The rest": ~is_missing}
    return training.take(np.flatnonzero(training.labels != label)), groups


def wrong_labels(training: Labelled, held_out: Labelled) -> Flawed:
    rng = np.random.default_rng(0)
    at_random = rng.integers(len(training.classes), size=len(training))
    labels = np.where(rng.random(len(training)) < 0.5, at_random, training.labels)
    return replace(training, labels=labels), {}


def one_slant(training: Labelled, held_out: Labelled) -> Flawed:
    ours, theirs = _slant_ranks(training), _slant_ranks(held_out)
    groups = {"Leaning right": theirs >= 2 / 3, "Upright or leaning left": theirs < 1 / 3}
    return training.take(np.flatnonzero(ours >= 2 / 3)), groups


def _slant_ranks(data: Labelled) -> Floats:
    """The share of its class that each picture leans further to the right than."""
    ink = data.pictures.mean(axis=3, dtype=np.float32) + 1e-3
    ink /= ink.sum(axis=(1, 2), keepdims=True)
    places = np.arange(ink.shape[1], dtype=np.float32)
    y, x = (places - ink.sum(axis=axis) @ places[:, None] for axis in (2, 1))
    slants = -np.einsum("nrc,nr,nc->n", ink, y, x) / (ink.sum(axis=2) * y * y).sum(axis=1)
    ranks = np.empty(len(data))
    for label in np.unique(data.labels):
        members = data.labels == label
        ranks[members] = (slants[members].argsort().argsort() + 1) / members.sum()
    return ranks


FLAWS: dict[str, Callable[[Labelled, Labelled], Flawed]] = {
    "none": lambda training, held_out: (training, {}),
    "missing-class": missing_class,
    "wrong-labels": wrong_labels,
    "one-slant": one_slant,
}
