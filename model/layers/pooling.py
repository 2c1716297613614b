"""Max pooling."""

from dataclasses import dataclass

import numpy as np

from model.arrays import Floats, Shape
from model.layers.contract import Layer, Parameters, Step


@dataclass(frozen=True)
class MaxPool(Layer):
    """Keeps the largest of each 2×2 block, which halves a map's height and width."""

    kind = "max_pool"
    makes_neurons = True
    caption = "pooled"

    def output_shape(self, shape: Shape) -> Shape:
        if len(shape) != 3 or shape[1] % 2 or shape[2] % 2:
            raise ValueError(f"{self} needs maps with even sides, not shape {shape}")
        return (shape[0], shape[1] // 2, shape[2] // 2)

    def window(self) -> tuple[int, int]:
        return 2, 2

    def forward(self, x: Floats, parameters: Parameters) -> Step:
        rows = _larger_of_pairs(x, axis=1)
        blocks = _larger_of_pairs(rows.output, axis=2)
        return Step(blocks.output, lambda dy: rows.input_gradient(blocks.input_gradient(dy)))


def _larger_of_pairs(x: Floats, axis: int) -> Step:
    first = (*[slice(None)] * axis, slice(0, None, 2))
    second = (*[slice(None)] * axis, slice(1, None, 2))

    def input_gradient(dy: Floats) -> Floats:
        # The winner takes all. A tie goes to the first alone, or the gradient would count twice.
        dx = np.empty_like(x)
        np.multiply(dy, x[first] >= x[second], out=dx[first])
        np.subtract(dy, dx[first], out=dx[second])
        return dx

    return Step(np.maximum(x[first], x[second]), input_gradient)
