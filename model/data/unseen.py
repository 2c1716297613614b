"""Which pictures are a fair test of a model: those that it never learned from."""

import hashlib
from dataclasses import replace
from pathlib import Path

import numpy as np

from model.arrays import Digests
from model.classifier import Model
from model.data.labelled import Labelled
from model.data.sets import DATA_SETS
from model.errors import NotFoundError

UNRECORDED = (
    "This model's file does not say which pictures it learned from: these may include them."
)


def unseen(model: Model, pictures: Labelled, root: Path) -> Labelled:
    """Those of someone's pictures that a score may count, labelled with the model's classes."""
    learned, caveat = _learned(model, pictures, root)
    known = pictures.relabelled(model.labels)
    seen = known.among(learned)
    return replace(known.take(np.flatnonzero(~seen)), left_out=int(seen.sum()), caveat=caveat)


def _learned(model: Model, pictures: Labelled, root: Path) -> tuple[Digests | None, str]:
    """The digests of its training pictures, and a caveat if they may not be all."""
    if model.learned is not None:
        return model.learned, ""
    if "imported" in model.recipe:
        return None, UNRECORDED
    if public := DATA_SETS.get(str(model.recipe.get("data"))):
        try:
            return public.load(root, "train").identified().digests, ""
        except NotFoundError:
            caveat = f"{public.title} is not downloaded, so its pictures may be among these."
        try:
            return public.load_or_samples(root, "train").identified().digests, caveat
        except NotFoundError:
            return None, caveat
    # Format 1 has only a fingerprint of the whole folder, which was split by position.
    fingerprint = hashlib.sha256(pictures.pictures.tobytes()).hexdigest()[:16]
    if fingerprint == model.recipe.get("fingerprint") and set(model.labels) <= {*pictures.classes}:
        chosen = pictures.only(model.labels)
        training, _ = replace(chosen, digests=None).split(model.recipe["held_out"])
        files = set(training.files)
        return chosen.take(np.flatnonzero([file in files for file in chosen.files])).digests, ""
    return None, UNRECORDED
