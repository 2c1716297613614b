"""Names for the kinds of array that the engine passes around."""

import numpy as np
from numpy.typing import DTypeLike, NDArray

Floats = NDArray[np.floating]
Bytes = NDArray[np.uint8]
Indices = NDArray[np.intp]
Mask = NDArray[np.bool_]

# The shape of one example: (neurons,) for a vector, (maps, rows, columns) for a stack of maps.
Shape = tuple[int, ...]


def aligned_zeros(size: int, dtype: DTypeLike) -> Floats:
    """Starts on a 64-byte cache line, which makes arithmetic on it about a tenth faster."""
    spare = np.zeros(size + 64, dtype)
    return spare[-spare.ctypes.data % 64 // spare.itemsize :][:size]


def keep_freed_memory() -> None:
    """glibc returns large freed blocks to the system, and fetching them again for every batch more
    than doubles its time. It stops once it has seen a larger block freed (mallopt(3))."""
    np.empty(30 << 20, np.uint8)


def cuts(length: int, size: int) -> list[slice]:
    """Slices of `size` that together cover `length`."""
    return [slice(start, start + size) for start in range(0, length, size)]


def largest(values: Floats, count: int) -> Indices:
    """Where the `count` largest values are, largest first, without sorting all the others."""
    flat = values.ravel()
    count = min(count, flat.size)
    chosen = np.argpartition(flat, -count)[-count:]
    return chosen[np.argsort(-flat[chosen], kind="stable")]
