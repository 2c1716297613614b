"""The networks that come with Digitlens, and opening a model by name."""

from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from app.assets import WEIGHTS
from app.importing import open_file
from model import weights_file
from model.classifier import Model
from model.errors import NotFoundError

if TYPE_CHECKING:
    from model.finder.networks import Finder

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
    return open_file(Path(name_or_path))


@cache
def shipped_finder() -> "Finder":
    from model.finder import finder_file  # brings in OpenCV, which most commands do without

    return finder_file.load(WEIGHTS / f"finder{weights_file.SUFFIX}")
