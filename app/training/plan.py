"""What a visitor may ask to have trained, and the recipe and pictures that this comes to."""

import math
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Literal

import numpy as np
from pydantic import BaseModel, ConfigDict, Field, StringConstraints, field_validator

from model.data.labelled import Labelled
from model.data.sets import CIFAR10, DATA_SETS, FASHION_MNIST, MNIST
from model.inputs import DRAWING
from model.training.material import divide
from model.training.recipes import LENET, OWN, Recipe

Raster = Annotated[
    list[Annotated[int, Field(ge=0, le=255)]], Field(min_length=784, max_length=784, fail_fast=True)
]


class Symbol(BaseModel):
    name: Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=24)]
    drawings: list[Raster] = Field(min_length=3, max_length=100, description="28×28 rasters.")


class Plan(BaseModel):
    model_config = ConfigDict(strict=True)

    network: Literal["linear", "mlp", "lenet"] = "mlp"
    hidden: list[Annotated[int, Field(ge=1, le=256)]] = Field(
        [64, 32], min_length=1, max_length=3, description="The hidden layers of an mlp."
    )
    rate: float = Field(0.005, ge=1e-6, le=10, description="The learning rate at its peak.")
    data: Literal["mnist", "fashion-mnist", "cifar10"] = "mnist"
    pictures: int = Field(10_000, ge=10, le=60_000, description="At most this many to learn from.")
    distort: bool = True
    symbols: list[Symbol] | None = Field(
        None, min_length=2, max_length=10, description="Drawings to learn, in place of `data`."
    )

    @field_validator("symbols")
    @classmethod
    def _names_differ(cls, symbols: list[Symbol] | None) -> list[Symbol] | None:
        if symbols and len({symbol.name for symbol in symbols}) < len(symbols):
            raise ValueError("two symbols have the same name")
        return symbols

    def material(self, root: Path) -> tuple[Recipe, Labelled, Labelled]:
        """The recipe, the pictures to train on, and the pictures held out."""
        lenet = self.network == "lenet"
        recipe = Recipe(
            OWN if self.symbols else self.data,
            filters=LENET.filters if lenet else (),
            hidden={"linear": (), "mlp": tuple(self.hidden), "lenet": LENET.hidden}[self.network],
            batch_size=32 if self.symbols else 64 if lenet else 128,
            rate=self.rate,
            weight_decay=0.3,  # strong enough that the starting noise fades from the weights
            distortion=self.distort * (1.5 if self.symbols else 0.8),
            per_class=None if self.symbols else self.pictures // 10,
            held_out=0.2 if self.symbols else 0.1,
        )
        pictures = (
            _drawings(self.symbols)
            if self.symbols
            else DATA_SETS[self.data].load_or_samples(root, "train")
        )
        training, held_out = divide(recipe, pictures)
        # Runs take about as many steps whatever their data, so that their curves can be compared.
        steps, passes = (1000, 2) if lenet else (4000, 15)
        epochs = math.ceil(steps / math.ceil(len(training) / recipe.batch_size))
        return replace(recipe, epochs=max(epochs, passes)), training, held_out


def _drawings(symbols: list[Symbol]) -> Labelled:
    pictures = np.array([each for symbol in symbols for each in symbol.drawings], np.uint8)
    labels = np.repeat(np.arange(len(symbols)), [len(symbol.drawings) for symbol in symbols])
    names = tuple(symbol.name for symbol in symbols)
    return Labelled(
        pictures.reshape(-1, *DRAWING.picture_shape), labels, names, DRAWING, "drawings"
    )


def available_data(root: Path) -> list[tuple[str, str, bool]]:
    """The name and title of each set that can be trained on, and whether all of it is here."""
    return [
        (each.name, each.title, whole)
        for each in (MNIST, FASHION_MNIST, CIFAR10)
        if (whole := any((root / each.name).glob("[!.]*"))) or each is MNIST
    ]
