"""Layers that compute nothing: they only rearrange neurons, or switch them off."""

import math
from dataclasses import dataclass

import numpy as np

from model.arrays import Floats, Shape
from model.layers.contract import Layer, Parameters, Step


@dataclass(frozen=True)
class Flatten(Layer):
    """Reads a stack of maps out as one vector: map by map, row by row."""

    kind = "flatten"

    def output_shape(self, shape: Shape) -> Shape:
        return (math.prod(shape),)

    def forward(self, x: Floats, parameters: Parameters) -> Step:
        def input_gradient(dy: Floats) -> Floats:
            dx = np.empty_like(x)  # laid out in memory as x is, which suits the layer before
            dx[...] = dy.reshape(x.shape)
            return dx

        return Step(x.reshape(-1, x.shape[-1]), input_gradient)


@dataclass(frozen=True)
class Silence(Layer):
    """Holds some neurons, or whole maps, at zero. This is how a learner switches them off."""

    kind = "silence"

    units: tuple[int, ...]

    def output_shape(self, shape: Shape) -> Shape:
        if not all(0 <= unit < shape[0] for unit in self.units):
            raise ValueError(f"{self} cannot take an input of shape {shape}")
        return shape

    def forward(self, x: Floats, parameters: Parameters) -> Step:
        def silenced(values: Floats) -> Floats:
            values = values.copy(order="K")
            values[list(self.units)] = 0
            return values

        return Step(silenced(x), silenced)
