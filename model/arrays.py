"""Names for the kinds of array that the engine passes around."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating]
Bytes = NDArray[np.uint8]
Indices = NDArray[np.intp]
Mask = NDArray[np.bool_]
Digests = NDArray[np.uint64]

# The shape of one example: (neurons,) for a vector, (maps, rows, columns) for a stack of maps.
Shape = tuple[int, ...]


def cuts(length: int, size: int) -> list[slice]:
    """Slices of `size` that together cover `length`."""
    return [slice(start, start + size) for start in range(0, length, size)]


def largest(values: Floats, count: int) -> Indices:
    """Where the `count` largest values are, largest first, without sorting all the others."""
    flat = values.ravel()
    count = min(count, flat.size)
    chosen = np.argpartition(flat, -count)[-count:]
    return chosen[np.argsort(-flat[chosen], kind="stable")]
