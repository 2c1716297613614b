"""Convolution as matrix products.

The textbook way (im2col) copies every patch of the input into a column, so a 5×5 filter copies each
value 25 times. Here each input *row* is copied just 5 times, shifted one column further each time.
Call that block the row's strip. Five strips that follow each other in memory already are the im2col
matrix of one output row, so the other five-fold copy is never made.
"""

from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import as_strided

from model.arrays import Floats, Shape
from model.layers.contract import Layer, Parameters, Step


@dataclass(frozen=True)
class Convolution(Layer):
    """Each filter slides over the input and writes one map of weighted sums."""

    kind = "convolution"
    makes_neurons = True
    caption = "filters"

    filters: int
    size: int

    def output_shape(self, shape: Shape) -> Shape:
        if len(shape) != 3 or self.filters < 1 or not 1 <= self.size <= min(shape[1:]):
            raise ValueError(f"{self} cannot take an input of shape {shape}")
        return (self.filters, shape[1] - self.size + 1, shape[2] - self.size + 1)

    def parameter_shapes(self, shape: Shape) -> dict[str, Shape]:
        return {"weight": (self.filters, shape[0], self.size, self.size), "bias": (self.filters,)}

    def window(self) -> tuple[int, int]:
        return self.size, 1

    def forward(self, x: Floats, parameters: Parameters) -> Step:
        weight, size = parameters["weight"], self.size
        maps, height, width, batch = x.shape
        filters, rows, columns = self.output_shape(x.shape[:3])

        patches = _patches_by_row(x, size)
        y = weight.swapaxes(1, 2).reshape(filters, -1) @ patches
        y += parameters["bias"][:, None]

        def by_row(dy: Floats) -> Floats:
            return dy.swapaxes(0, 1).reshape(rows, filters, columns * batch)

        def input_gradient(dy: Floats) -> Floats:
            dy = by_row(dy)
            # A strip fed up to `size` output rows, and met the filter's rows from last to first.
            upside_down = weight[:, :, ::-1].transpose(1, 3, 2, 0).reshape(maps * size, size, -1)
            strips = np.empty((height, maps * size, columns * batch), dy.dtype)
            for row in range(height):
                first, end = max(0, row - size + 1), min(rows, row + 1)
                met = upside_down[:, first - row + size - 1 : end - row + size - 1]
                fed = dy[first:end].reshape(-1, columns * batch)
                np.matmul(met.reshape(maps * size, -1), fed, out=strips[row])
            # Undo the shifted copying: each value collects the gradients of all its copies.
            copies = strips.reshape(height, maps, size, columns, batch)
            dx = np.zeros((height, maps, width, batch), dy.dtype)
            for shift in range(size):
                dx[:, :, shift : shift + columns] += copies[:, :, shift]
            return dx.swapaxes(0, 1)

        def parameter_gradients(dy: Floats, gradients: Parameters) -> None:
            dy = by_row(dy)
            total = (patches @ dy.mT).sum(axis=0)
            gradients["weight"][...] = total.reshape(size, maps, size, -1).transpose(3, 1, 0, 2)
            gradients["bias"][...] = (dy @ np.ones(columns * batch, dy.dtype)).sum(axis=0)

        output = y.reshape(rows, filters, columns, batch).swapaxes(0, 1)
        return Step(output, input_gradient, parameter_gradients)


def _patches_by_row(x: Floats, size: int) -> Floats:
    """One matrix per output row, with a column for each patch in that row of each picture."""
    maps, height, width, batch = x.shape
    rows, columns = height - size + 1, width - size + 1
    strips = np.empty((height, maps, size, columns, batch), x.dtype)
    for shift in range(size):
        strips[:, :, shift] = x[:, :, shift : shift + columns].swapaxes(0, 1)
    strips = strips.reshape(height, maps * size, columns * batch)
    # The same strides with a longer middle axis: each matrix runs on into the strips after it.
    shape = (rows, size * maps * size, columns * batch)
    line = columns * batch * x.itemsize
    return as_strided(strips, shape, (maps * size * line, line, x.itemsize), writeable=False)
