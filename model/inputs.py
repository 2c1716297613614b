"""The kinds of picture that a model can take."""

from dataclasses import dataclass

import numpy as np

from model.arrays import Bytes, Floats, Shape


@dataclass(frozen=True)
class InputKind:
    """Stored models rely on these numbers: add a kind rather than change one."""

    name: str
    side: int
    channels: int
    # The network is given (pixel - centre) / spread.
    centre: float
    spread: float

    @property
    def size(self) -> tuple[int, int]:
        return (self.side, self.side)

    @property
    def shape(self) -> Shape:
        return (self.channels, self.side, self.side)

    @property
    def picture_shape(self) -> Shape:
        return (self.side, self.side, self.channels)

    def to_network(self, pictures: Bytes | Floats) -> Floats:
        """From (batch, rows, columns, channels) of 0–255 to the batch-last input of a network."""
        x = pictures.astype(np.float32)
        if self.centre:
            x -= self.centre
        x *= 1 / self.spread
        return x.transpose(3, 1, 2, 0)

    def from_network(self, x: Floats) -> Bytes:
        return np.round(x.transpose(3, 1, 2, 0) * self.spread + self.centre).astype(np.uint8)


DRAWING = InputKind("drawing", 28, 1, centre=0, spread=255)  # bright ink on black, as in MNIST
GARMENT = InputKind("garment", 28, 1, centre=0, spread=255)  # a bright thing on black
PHOTO = InputKind("photo", 32, 3, centre=120, spread=64)

INPUT_KINDS = {kind.name: kind for kind in (DRAWING, GARMENT, PHOTO)}
