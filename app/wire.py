"""What the HTTP API takes and gives. The descriptions here become the reference at /docs."""

import base64
from typing import Annotated

import numpy as np
from pydantic import BaseModel, ConfigDict, Field

from model.arrays import Bytes, Floats
from model.classifier import Model
from model.data.labelled import Labelled
from model.errors import InputError, NotFoundError
from model.inputs import InputKind

MOST_POINTS = 20_000

Index = Annotated[int, Field(ge=0, le=10**9)]
Pixels = Annotated[
    list[Annotated[float, Field(ge=0, le=255)]],
    Field(
        max_length=32 * 32 * 3,
        fail_fast=True,
        description="From 0 to 255, row by row, channels last. Ink is bright.",
    ),
]
Point = Annotated[list[Annotated[float, Field(ge=0, le=1)]], Field(min_length=2, max_length=2)]
Stroke = Annotated[list[Point], Field(min_length=1, max_length=MOST_POINTS, fail_fast=True)]
Off = Annotated[
    list[Annotated[list[Index], Field(min_length=2, max_length=2)]],
    Field(
        max_length=2000,
        description="Neurons to switch off, as [layer, neuron]. In a stack of maps, [layer, map].",
    ),
]


class Question(BaseModel):
    model_config = ConfigDict(strict=True)

    model: str | None = Field(
        None, max_length=100, description="A model's name; digits if left out."
    )


class NeuronAddress(BaseModel):
    layer: Index = Field(description="A position in `layers`.")
    index: Index = Field(description="A position in that layer's `activations`.")


class Comparison(BaseModel):
    against: Index | None = Field(None, description="A class; the runner-up if left out.")


class PredictQuestion(Question):
    pixels: Pixels
    off: Off = []
    neuron: NeuronAddress | None = Field(None, description="Also give this neuron's arithmetic.")
    why: Comparison | None = Field(None, description="Also give the evidence for the answer.")
    paths: bool = Field(False, description="Also give the strongest paths to the neuron or answer.")
    compare: bool = Field(False, description="Also ask the three digit models.")
    decimals: int | None = Field(None, ge=0, le=6, description="Round `activations`, to send less.")


class ExplainQuestion(Question):
    pixels: Pixels
    favoured: Index = Field(alias="for", description="The class to gather evidence for.")
    against: Index = Field(description="The class to set it against.")
    off: Off = []


class AccuracyQuestion(Question):
    off: Off = []


class ChallengeQuestion(Question):
    strokes: list[Stroke] | None = Field(
        None,
        max_length=1000,
        fail_fast=True,
        description="Lists of [x, y], from 0 to 1 across the pad, y down.",
    )
    pixels: Pixels | None = Field(None, description="The raster of those strokes.")
    previous_pixels: Pixels | None = Field(None, description="The raster before the last stroke.")
    sample: Index | None = Field(None, description="A test digit's number, in place of the rest.")


class LayerActivations(BaseModel):
    name: str
    shape: list[int] = Field(description="[neurons], or [maps, rows, columns].")
    activations: list[float] = Field(description="Flattened. The last layer's are the logits.")


class Prediction(BaseModel):
    label: str | None = Field(description="Null when there is no ink.")
    probabilities: list[float] = Field(description="In class order.")
    entropy: float = Field(description="In bits.")
    layers: list[LayerActivations]


class Part(BaseModel):
    label: str | None
    confidence: float
    box: list[float] = Field(description="Left, top, right and bottom, from 0 to 1.")
    pixels: list[int]


class PicturePrediction(Prediction):
    pixels: list[int] = Field(description="What the picture, or its first digit, became.")
    parts: list[Part] = Field(description="Each digit found. `label` is then the whole number.")
    preview: str = Field(description="A small upright copy of the picture, as a data: URL.")


class Explanation(BaseModel):
    evidence: list[float] = Field(description="One number for each value of `pixels`.")
    bias: float = Field(description="With the evidence, sums to logit[for] − logit[against].")


class Verdict(BaseModel):
    passed: list[str] = Field(description="Any of corner, flip, cross and mistake.")
    hints: dict[str, str] = Field(description="What was missing, for each near miss.")


def picture_from(pixels: list[float], kind: InputKind, field: str = "pixels") -> Floats:
    rows, columns, channels = kind.picture_shape
    if len(pixels) != rows * columns * channels:
        raise InputError(
            f"{field}: this model takes {rows * columns * channels} values "
            f"({rows} × {columns} × {channels}), not {len(pixels)}."
        )
    return np.fromiter(pixels, np.float32, len(pixels))


def checked_neuron(model: Model, address: NeuronAddress) -> tuple[int, int]:
    stages = model.network.stages
    if address.layer >= len(stages) or address.index >= np.prod(stages[address.layer].shape):
        raise InputError(f"This model has no neuron {address.index} in layer {address.layer}.")
    return address.layer, address.index


def checked_sample(data: Labelled, number: int) -> int:
    if number >= len(data):
        raise NotFoundError(
            f"There is no test picture {number}. They run from 0 to {len(data) - 1}."
        )
    return number


def packed(values: Bytes) -> str:
    """Many small pictures travel as base64, a third the size of a list of numbers."""
    return base64.b64encode(values.tobytes()).decode()


def weight_pictures(weights: Floats) -> dict[str, object]:
    """Weights as bytes with 128 for zero, channels last. Each picture has its own scale, on which
    the largest 1% are at full strength, so that one extreme weight cannot wash out the rest."""
    peaks = np.percentile(np.abs(weights), 99, axis=(1, 2, 3), keepdims=True)
    # Coarse steps: the eye cannot tell, and they compress far better.
    levels = 128 + 6 * np.round(21 * np.clip(weights / np.maximum(peaks, 1e-30), -1, 1))
    return {"shape": weights.shape, "bytes": packed(levels.astype(np.uint8).transpose(0, 2, 3, 1))}
