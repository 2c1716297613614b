"""The finder's two networks as one safetensors file, with the recipe that made them."""

import json
from pathlib import Path

import safetensors
import safetensors.numpy

from model.files import atomic_write
from model.finder.networks import Finder

KEY = "digitlens-finder"


def save(finder: Finder, path: Path) -> None:
    tensors = {"detector": finder.detector.values, "tracer": finder.tracer.values}
    with atomic_write(path) as file:
        file.write(safetensors.numpy.save(tensors, {KEY: json.dumps(finder.recipe)}))


def load(path: Path) -> Finder:
    with safetensors.safe_open(path, framework="numpy") as file:
        finder = Finder(recipe=json.loads(file.metadata()[KEY]))
        finder.detector.values[...] = file.get_tensor("detector")
        finder.tracer.values[...] = file.get_tensor("tracer")
    return finder
