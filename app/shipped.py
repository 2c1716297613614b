"""The models that come with Digitlens, and finding a model and its test pictures by name."""

from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from app.assets import WEIGHTS
from model import weights_file
from model.classifier import Model
from model.data.labelled import Labelled
from model.data.sets import DATA_SETS
from model.errors import InputError, NotFoundError

if TYPE_CHECKING:
    from model.data.folders import Reporter

SHIPPED = {
    "digits": "Digits",
    "digits-linear": "Digits, linear",
    "digits-lenet": "Digits, LeNet",
    "clothes": "Clothes",
    "objects": "Photos",
}
DIGIT_MODELS = ("digits-linear", "digits", "digits-lenet")  # simplest first


def open_model(name_or_path: str) -> Model:
    if name_or_path in SHIPPED:
        return weights_file.load(WEIGHTS / f"{name_or_path}{weights_file.SUFFIX}")
    if not Path(name_or_path).is_file():
        raise NotFoundError(
            f"There is no model or weights file {name_or_path!r}. "
            f"The models are: {', '.join(SHIPPED)}."
        )
    return weights_file.load(Path(name_or_path))


def public_test_set(model: Model, root: Path) -> Labelled:
    if model.recipe.get("data") not in DATA_SETS:
        raise NotFoundError(
            "This model learned from its owner's pictures, which are not in its file. "
            "Name a folder of labelled pictures with --data."
        )
    return _test_set(model.recipe["data"], root).only(model.labels)


@cache  # many models share one
def _test_set(name: str, root: Path) -> Labelled:
    return DATA_SETS[name].load_or_samples(root, "test")


def folder_test_set(model: Model, folder: Path, reporter: "Reporter") -> Labelled:
    """The folder's test part; or, if the model learned from this folder, what it held out."""
    from model.data import folders  # brings in SciPy, which most commands do without

    training, test = folders.parts(folder, reporter)
    pictures = folders.load(test or training or folder, model.kind, reporter)
    for name in pictures.classes:
        if name not in model.labels:
            reporter.left_out(folder / name, "The model has no such class.")
    known = pictures.relabelled(model.labels)
    if not len(known):
        raise InputError(f"No subfolder of {folder} is named after one of the model's classes.")
    if pictures.fingerprint() == model.recipe.get("fingerprint"):
        return known.split(model.recipe["held_out"])[1]
    return replace(known, title="test pictures") if test else known
