"""Rules for turning a gradient into a change of the weights, which are one flat array."""

import math
from collections.abc import Callable
from typing import Protocol

import numpy as np

from model.arrays import Floats


class Optimizer(Protocol):
    def step(self, gradient: Floats, rate: float) -> None:
        """Changes the weights in place."""


class GradientDescent:
    """A step downhill, in proportion to the gradient."""

    def __init__(self, weights: Floats, weight_decay: float = 0) -> None:
        self.weights, self.weight_decay = weights, weight_decay

    def step(self, gradient: Floats, rate: float) -> None:
        self.weights -= rate * (gradient + self.weight_decay * self.weights)


class AdamW:
    """Each weight moves by its recent mean gradient, over that gradient's recent typical size."""

    BETA1, BETA2, EPSILON = 0.9, 0.999, 1e-8

    def __init__(self, weights: Floats, weight_decay: float = 0) -> None:
        self.weights, self.weight_decay = weights, weight_decay
        self.m, self.v = np.zeros_like(weights), np.zeros_like(weights)  # the two moments
        self.t = 0

    def step(self, gradient: Floats, rate: float) -> None:
        self.t += 1
        self.m *= self.BETA1
        self.m += (1 - self.BETA1) * gradient
        self.v *= self.BETA2
        self.v += (1 - self.BETA2) * gradient**2
        # Both averages start from zero, which makes the early ones too small by these factors.
        m_bias, v_bias = 1 - self.BETA1**self.t, 1 - self.BETA2**self.t
        self.weights *= 1 - rate * self.weight_decay
        self.weights -= rate / m_bias * self.m / (np.sqrt(self.v * (1 / v_bias)) + self.EPSILON)


def one_cycle(progress: float, warm_up: float = 0.15) -> float:
    """The share of the peak rate: a quick climb, then a long glide to zero."""
    if progress < warm_up:
        return progress / warm_up
    return (1 + math.cos(math.pi * (progress - warm_up) / (1 - warm_up))) / 2


OPTIMIZERS: dict[str, Callable[[Floats, float], Optimizer]] = {
    "adamw": AdamW,
    "sgd": GradientDescent,
}
SCHEDULES: dict[str, Callable[[float], float]] = {
    "one-cycle": one_cycle,
    "constant": lambda progress: 1,
}
