"""Activation functions. Without a bend between them, any number of layers would add up to one."""

from dataclasses import dataclass

import numpy as np

from model.arrays import Floats
from model.layers.contract import Layer, Parameters, Step


@dataclass(frozen=True)
class ReLU(Layer):
    """Negative sums become zero."""

    kind = "relu"
    caption = "ReLU"

    def forward(self, x: Floats, parameters: Parameters) -> Step:
        y = np.maximum(x, 0)
        return Step(y, lambda dy: dy * (y > 0))


@dataclass(frozen=True)
class LeakyReLU(Layer):
    """Negative sums shrink, so that a silent neuron can still learn."""

    kind = "leaky_relu"
    caption = "leaky ReLU"

    leak: float = 0.01

    def forward(self, x: Floats, parameters: Parameters) -> Step:
        def leaked(values: Floats) -> Floats:
            return np.where(x > 0, values, self.leak * values)

        return Step(leaked(x), leaked)


@dataclass(frozen=True)
class Tanh(Layer):
    """Squeezes any sum to between −1 and 1."""

    kind = "tanh"
    caption = "tanh"

    def forward(self, x: Floats, parameters: Parameters) -> Step:
        y = np.tanh(x)
        return Step(y, lambda dy: dy * (1 - y * y), input_secant=lambda dy: dy * _tanh_secant(x))


@dataclass(frozen=True)
class Sigmoid(Layer):
    """Squeezes any sum to between 0 and 1."""

    kind = "sigmoid"
    caption = "sigmoid"

    def offset(self, parameters: Parameters) -> float:
        return 0.5

    def forward(self, x: Floats, parameters: Parameters) -> Step:
        y = sigmoid(x)
        return Step(
            y, lambda dy: dy * y * (1 - y), input_secant=lambda dy: dy * _tanh_secant(x / 2) / 4
        )


def sigmoid(x: Floats) -> Floats:
    """1 / (1 + e^−x), written so that nothing overflows."""
    y: Floats = 0.5 + 0.5 * np.tanh(x / 2)
    return y


def _tanh_secant(x: Floats) -> Floats:
    slope: Floats = np.divide(np.tanh(x), x, out=np.ones_like(x), where=x != 0)
    return slope
