"""Between the API's lists and the engine's arrays, with the checks that need to know the model."""

import base64
import binascii
from typing import Any

import numpy as np

from model.arrays import Bytes, Floats
from model.classifier import Model
from model.data.labelled import Labelled
from model.errors import InputError, NotFoundError
from model.inputs import InputKind


def picture_from(
    pixels: list[float] | bytearray | str, kind: InputKind, field: str = "pixels"
) -> Floats:
    """From a list of numbers, or from bytes, which may be in base64."""
    try:
        values = base64.b64decode(pixels, validate=True) if isinstance(pixels, str) else pixels
    except (binascii.Error, ValueError):
        raise InputError(f"{field}: this is not base64.") from None
    rows, columns, channels = kind.picture_shape
    if len(values) != rows * columns * channels:
        raise InputError(
            f"{field}: this model takes {rows * columns * channels} values "
            f"({rows} × {columns} × {channels}), not {len(values)}."
        )
    numbers = values if isinstance(values, list) else np.frombuffer(values, np.uint8)
    return np.array(numbers, np.float32)


def checked_class(model: Model, index: int, field: str) -> int:
    if index >= len(model.labels):
        raise InputError(f"{field}: this model's classes are 0 to {len(model.labels) - 1}.")
    return index


def checked_neuron(model: Model, layer: int, index: int) -> tuple[int, int]:
    stages = model.network.stages
    if layer >= len(stages) or index >= np.prod(stages[layer].shape):
        raise InputError(f"This model has no neuron {index} in layer {layer}.")
    return layer, index


def checked_sample(data: Labelled, number: int) -> int:
    if number >= len(data):
        raise NotFoundError(
            f"There is no test picture {number}. They run from 0 to {len(data) - 1}."
        )
    return number


def packed(values: Bytes) -> str:
    """Many small pictures travel as base64, a third the size of a list of numbers."""
    return base64.b64encode(values.tobytes()).decode()


def packed_sample(data: Labelled, index: int) -> dict[str, Any]:
    truth = data.classes[data.labels[index]]
    return {"index": index, "truth": truth, "pixels": packed(data.pictures[index])}


def weight_pictures(weights: Floats | None) -> dict[str, object] | None:
    """Weights as bytes with 128 for zero, channels last. Each picture has its own scale, on which
    the largest 1% are at full strength, so that one extreme weight cannot wash out the rest."""
    if weights is None:
        return None
    sizes = np.abs(weights).reshape(len(weights), -1)
    rank = round(0.99 * (sizes.shape[1] - 1))
    peaks = np.partition(sizes, rank)[:, rank, None, None, None]
    # Coarse steps: the eye cannot tell, and they compress far better.
    levels = 128 + 6 * np.round(21 * np.clip(weights / np.maximum(peaks, 1e-30), -1, 1))
    return {"shape": weights.shape, "bytes": packed(levels.astype(np.uint8).transpose(0, 2, 3, 1))}
