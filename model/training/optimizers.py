"""Rules for turning a gradient into a change of the weights. All work in place on flat arrays."""

import math
from collections.abc import Callable
from concurrent.futures import Executor
from typing import Protocol

import numpy as np

from model.arrays import Floats, aligned_zeros


class Optimizer(Protocol):
    def step(self, gradient: Floats) -> None:
        """Updates the values. It may use the gradient's array as scratch space."""


class GradientDescent:
    """A step downhill, at a constant rate, in proportion to the slope."""

    def __init__(self, values: Floats, rate: float, weight_decay: float, steps: int) -> None:
        self.values, self.rate, self.weight_decay = values, rate, weight_decay

    def step(self, gradient: Floats) -> None:
        gradient *= self.rate
        self.values *= 1 - self.rate * self.weight_decay
        self.values -= gradient


class AdamW:
    """Each weight moves by its recent mean slope over its recent typical slope, on one cycle."""

    SLOPE_MEMORY, SQUARE_MEMORY, EPSILON = 0.9, 0.999, 1e-8

    def __init__(self, values: Floats, rate: float, weight_decay: float, steps: int) -> None:
        self.values, self.peak_rate, self.weight_decay, self.steps = (
            values,
            rate,
            weight_decay,
            steps,
        )
        self.slopes, self.squares = (aligned_zeros(values.size, values.dtype) for _ in range(2))
        self.taken = 0

    def step(self, gradient: Floats) -> None:
        self.taken += 1
        rate = self.peak_rate * one_cycle(self.taken / (self.steps + 1))
        # These are fading sums. Dividing by their total weight makes them means, and is done on
        # the scalars below to save passes over the arrays.
        self.slopes *= self.SLOPE_MEMORY
        self.slopes += gradient
        self.squares *= self.SQUARE_MEMORY
        self.squares += np.square(gradient, out=gradient)
        slope_weight = self._total_weight(self.SLOPE_MEMORY)
        root_weight = math.sqrt(self._total_weight(self.SQUARE_MEMORY))

        change = np.sqrt(self.squares, out=gradient)
        change += self.EPSILON * root_weight
        np.divide(self.slopes, change, out=change)
        change *= rate * root_weight / slope_weight
        self.values *= 1 - rate * self.weight_decay
        self.values -= change

        if self.taken % 128 == 0:
            # Whatever gets no gradient fades towards the denormal numbers, which are very slow.
            for array in (self.slopes, self.squares, self.values):
                array *= np.abs(array) > 1e-25

    def _total_weight(self, memory: float) -> float:
        return (1 - memory**self.taken) / (1 - memory)


class InHalves:
    """Any of these rules for a large network, with a second thread updating half of the weights."""

    def __init__(
        self, values: Floats, rule: Callable[[Floats], Optimizer], helper: Executor
    ) -> None:
        self.middle, self.helper = len(values) // 2, helper
        self.first, self.second = rule(values[: self.middle]), rule(values[self.middle :])

    def step(self, gradient: Floats) -> None:
        second = self.helper.submit(self.second.step, gradient[self.middle :])
        self.first.step(gradient[: self.middle])
        second.result()


def one_cycle(progress: float, warm_up: float = 0.15) -> float:
    """The share of the peak rate: a quick climb, then a long glide to zero."""
    if progress < warm_up:
        return progress / warm_up
    return (1 + math.cos(math.pi * (progress - warm_up) / (1 - warm_up))) / 2


OPTIMIZERS: dict[str, Callable[[Floats, float, float, int], Optimizer]] = {
    "adamw": AdamW,
    "sgd": GradientDescent,
}
