"""What a recipe trains on, and what it keeps aside."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import numpy as np

from model.data.labelled import Labelled
from model.data.sets import DATA_SETS, MNIST, PENDIGITS
from model.errors import InputError, NotFoundError
from model.training.recipes import Recipe

PEN_STRANGERS = "pen digits by held-out writers"


def public_material(recipe: Recipe, root: Path) -> tuple[Labelled, Labelled]:
    """Pictures to train on, and pictures to check progress on. Neither come from a test set."""
    pictures = DATA_SETS[recipe.data].load(root, "train")
    if not recipe.pen_repeats:
        return divide(recipe, pictures)
    pen = PENDIGITS.load(root, "train")
    classes = recipe.classes or pictures.classes
    return (
        pictures.joined(*[pen] * recipe.pen_repeats).only(classes),
        _pen_strangers(root).only(classes),
    )


def public_tests(recipe: Recipe, root: Path) -> list[Labelled]:
    """What a finished model is scored on. A digit model meets the pen too, if that is here."""
    tests = [DATA_SETS[recipe.data].load_or_samples(root, "test")]
    if recipe.data == MNIST.name and not recipe.pen_repeats:
        with suppress(NotFoundError):
            tests.append(_pen_strangers(root))
    return tests


def _pen_strangers(root: Path) -> Labelled:
    return replace(PENDIGITS.load(root, "test"), title=PEN_STRANGERS)


def divide(recipe: Recipe, pictures: Labelled) -> tuple[Labelled, Labelled]:
    pictures = pictures.only(recipe.classes or pictures.classes)
    if len(pictures.classes) < 2:
        raise InputError("Training needs pictures of at least two classes.")
    if np.bincount(pictures.labels).max() < 2:
        raise InputError("Training needs at least two pictures of a class: one is held out.")
    training, held_out = pictures.split(recipe.held_out)
    return training.first_of_each(recipe.per_class) if recipe.per_class else training, held_out
