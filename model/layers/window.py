"""The square that a convolution or a pooling slides over its input."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from model.arrays import Floats, Shape

Padding = tuple[int, int]  # rows added above and below, and as many columns left and right
Region = tuple[slice, slice, slice]  # maps, rows and columns


class Window(NamedTuple):
    size: int
    stride: int = 1
    padding: Padding = (0, 0)

    def places(self, shape: Shape) -> tuple[int, int]:
        """How many fit down and across. What is left over at the far edges is not looked at."""
        if len(shape) == 3 and min(self.size, self.stride) >= 1 and min(self.padding) >= 0:
            rows, columns = (
                (side + sum(self.padding) - self.size) // self.stride + 1 for side in shape[1:]
            )
            if min(rows, columns) >= 1:
                return rows, columns
        raise ValueError(f"{self} does not fit an input of shape {shape}")

    def patches(self, shape: Shape) -> Iterator[tuple[int, int, Region]]:
        """The row and column of each output, and the patch of the padded input that it sees."""
        for row, column in np.ndindex(self.places(shape)):
            yield row, column, self.patch(row, column)

    def patch(self, row: int, column: int) -> Region:
        top, left = row * self.stride, column * self.stride
        return np.s_[:, top : top + self.size, left : left + self.size]

    def cells(self, shape: Shape) -> list[Region]:
        """For each cell of the window, what lies under it in all the window's places at once."""
        down, across = (self.stride * count for count in self.places(shape))
        return [
            np.s_[:, row : row + down : self.stride, column : column + across : self.stride]
            for row, column in np.ndindex(self.size, self.size)
        ]

    def pad(self, x: Floats, value: float = 0) -> Floats:
        if not any(self.padding):
            return x
        maps, rows, columns, *batch = x.shape
        more = sum(self.padding)
        padded = np.full((maps, rows + more, columns + more, *batch), value, x.dtype)
        self.unpad(padded)[...] = x
        return padded

    def unpad(self, padded: Floats) -> Floats:
        before, after = self.padding
        return padded[:, before : -after or None, before : -after or None]
