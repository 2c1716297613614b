"""Readers for the files that the data sets come in. Each raises ValueError on a damaged one."""

import math
import struct
from dataclasses import dataclass, field

import numpy as np

from model.arrays import Bytes

CIFAR_RECORD = 1 + 3 * 32 * 32
PEN_TABLET_HEIGHT = 500


def read_idx(content: bytes) -> Bytes:
    """MNIST's format: 0, 0, 8 for "bytes", the number of axes, each axis's length, the values."""
    if len(content) < 4 or content[:3] != b"\0\0\x08" or len(content) < 4 + 4 * content[3]:
        raise ValueError("it is not an IDX file of bytes")
    shape = struct.unpack_from(f">{content[3]}I", content, 4)
    values = np.frombuffer(content, np.uint8, offset=4 + 4 * len(shape))
    if values.size != math.prod(shape):
        raise ValueError(f"it promises {math.prod(shape):,} values but holds {values.size:,}")
    return values.reshape(shape)


def read_cifar(content: bytes) -> tuple[Bytes, Bytes]:
    """Pictures and labels from records of one label byte and the red, green and blue planes."""
    if not content or len(content) % CIFAR_RECORD:
        raise ValueError(f"it is not a whole number of {CIFAR_RECORD}-byte CIFAR-10 records")
    records = np.frombuffer(content, np.uint8).reshape(-1, CIFAR_RECORD)
    pictures = records[:, 1:].reshape(-1, 3, 32, 32).transpose(0, 2, 3, 1)
    return np.ascontiguousarray(pictures), records[:, 0].copy()


@dataclass
class PenDigit:
    digit: int
    writer: int
    # From 0 to 1 across the tablet, y down, as on the page's pad.
    strokes: list[list[tuple[float, float]]] = field(default_factory=list)


def read_unipen(content: bytes) -> list[PenDigit]:
    """Pendigits' UNIPEN text: `.COMMENT digit writer number`, then points after `.PEN_DOWN`s."""
    digits: list[PenDigit] = []
    for number, line in enumerate(content.decode("utf-8-sig").splitlines(), start=1):
        try:
            match line.split():
                case [".COMMENT", digit, writer, _]:
                    digits.append(PenDigit(int(digit), int(writer)))
                case [".PEN_DOWN"]:
                    digits[-1].strokes.append([])
                case [keyword, *_] if keyword.startswith("."):
                    pass
                case [_, *_] as point:
                    x, y = (int(value) / PEN_TABLET_HEIGHT for value in point)
                    digits[-1].strokes[-1].append((x, 1 - y))
        except (ValueError, IndexError, OverflowError):
            raise ValueError(f"line {number} is not UNIPEN") from None
    if not digits or not all(0 <= each.digit <= 9 and any(each.strokes) for each in digits):
        raise ValueError("it does not hold a digit and strokes for every drawing")
    return digits
