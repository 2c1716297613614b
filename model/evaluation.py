"""How well a model does on pictures that it has not learned from."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from model.arrays import Floats, Indices
from model.classifier import Model
from model.data.labelled import Labelled
from model.loss import entropy, softmax

Progress = Callable[[float], None]  # told the share that is done
SHORTLIST = 10
# The lists of pictures in a summary, and what to call them.
SHORTLISTS = {
    "confident_mistakes": "Most confident mistakes",
    "highest_entropy": "Highest entropy",
    "lowest_entropy": "Lowest entropy",
}


@dataclass(frozen=True, eq=False)
class Evaluation:
    data: Labelled
    answers: Indices
    confidence: Floats  # the probability given to each answer
    entropy: Floats

    @property
    def correct(self) -> int:
        return int((self.answers == self.data.labels).sum())

    @property
    def accuracy(self) -> float:
        return self.correct / len(self.data)

    @cached_property
    def least_certain_first(self) -> Indices:
        return np.argsort(self.confidence, kind="stable")

    def score(self) -> dict[str, float]:
        return {"accuracy": self.accuracy, "count": len(self.data)}

    def cell(self, truth: int, answer: int) -> Indices:
        """The pictures in one cell of the confusion matrix."""
        return np.flatnonzero((self.data.labels == truth) & (self.answers == answer))

    def summary(self) -> dict[str, Any]:
        """The figures of the Evaluate page and of `digitlens evaluate`."""
        labels, classes = self.data.labels, self.data.classes
        confusion = np.zeros((len(classes), len(classes)), int)
        np.add.at(confusion, (labels, self.answers), 1)
        counts = confusion.sum(axis=1).tolist()
        confidence = np.bincount(labels, self.confidence, len(classes))
        surest_first = self.least_certain_first[::-1]
        mistakes = surest_first[(self.answers != labels)[surest_first]]
        by_entropy = np.argsort(self.entropy, kind="stable")
        return {
            "data": self.data.title,
            **self.score(),
            "correct": self.correct,
            "confusion": confusion.tolist(),
            "classes": [
                {
                    "label": name,
                    "count": count,
                    "accuracy": int(confusion[i, i]) / count if count else None,
                    "mean_confidence": float(confidence[i]) / count if count else None,
                }
                for i, (name, count) in enumerate(zip(classes, counts, strict=True))
            ],
            "confident_mistakes": self.results(mistakes[:SHORTLIST]),
            "highest_entropy": self.results(by_entropy[::-1][:SHORTLIST]),
            "lowest_entropy": self.results(by_entropy[:SHORTLIST]),
        }

    def results(self, indices: Indices) -> list[dict[str, Any]]:
        return [
            {
                "index": index,
                "truth": self.data.classes[self.data.labels[index]],
                "answer": self.data.classes[self.answers[index]],
                "confidence": float(self.confidence[index]),
                "entropy": float(self.entropy[index]),
            }
            for index in indices.tolist()
        ]


def evaluate(model: Model, data: Labelled, progress: Progress = lambda share: None) -> Evaluation:
    logits = np.empty((len(model.labels), len(data)))
    for start, steps in model.read_batches(data.pictures):
        batch = steps[-1].output
        logits[:, start : start + batch.shape[1]] = batch
        progress(start / len(data))
    return Evaluation(data, logits.argmax(axis=0), softmax(logits).max(axis=0), entropy(logits))


def favourites(model: Model, data: Labelled, progress: Progress, count: int = 8) -> list[Indices]:
    """For each stage, the pictures that excite each neuron most, as (neurons, count), best first.
    Where too few pictures wake a neuron at all, the rest are -1."""
    stages = model.network.stages
    best = [np.zeros((np.prod(stage.shape), count), np.float32) for stage in stages]
    best[-1][:] = -np.inf  # a logit can be negative and still be the highest
    which = [np.full(each.shape, -1) for each in best]
    for start, steps in model.read_batches(data.pictures):
        for stage, values, pictures in zip(stages, best, which, strict=True):
            new = steps[stage.last].output.reshape(len(values), -1)
            # Soon only a few neurons meet a new favourite in any one batch.
            moved = np.flatnonzero((new > values[:, -1:]).any(axis=1))
            candidates = np.hstack([values[moved], new[moved]])
            numbers = np.broadcast_to(start + np.arange(new.shape[1]), new[moved].shape)
            order = np.argsort(-candidates, axis=1)[:, :count]
            values[moved] = np.take_along_axis(candidates, order, axis=1)
            pictures[moved] = np.take_along_axis(
                np.hstack([pictures[moved], numbers]), order, axis=1
            )
        progress(start / len(data))
    for values, pictures in zip(best[:-1], which, strict=False):
        pictures[values == 0] = -1
    return which
