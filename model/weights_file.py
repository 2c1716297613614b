"""A model as one safetensors file. docs/formats.md describes the format."""

import hashlib
import json
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np
import safetensors
import safetensors.numpy

from model.classifier import Model
from model.errors import InputError, NotFoundError
from model.files import atomic_write
from model.inputs import INPUT_KINDS
from model.layers import LAYERS, Parameters
from model.network import Network

FORMAT = 1
SUFFIX = ".safetensors"
# Everything goes under one key, because safetensors would write several in random order.
KEY = "digitlens"


def save(model: Model, path: Path) -> None:
    tensors = model.network.named_parameters()
    header = {
        "format": FORMAT,
        "input": model.kind.name,
        "labels": model.labels,
        "layers": [{"kind": layer.kind, **asdict(layer)} for layer in model.network.layers],
        "recipe": model.recipe,
        "scores": model.scores,
        "note": model.note,
    }
    metadata = {KEY: json.dumps({**header, "sha256": _checksum(header, tensors)})}
    with atomic_write(path) as file:
        file.write(safetensors.numpy.save(tensors, metadata))


def load(path: Path) -> Model:
    if not path.is_file():
        raise NotFoundError(f"There is no weights file at {path}.")
    try:
        with safetensors.safe_open(path, framework="numpy") as file:
            metadata = file.metadata() or {}
            if KEY not in metadata:
                raise InputError(f"{path} is a safetensors file, but not a Digitlens model.")
            header = json.loads(metadata[KEY])
            if header["format"] > FORMAT:
                raise InputError(
                    f"{path} has format version {header['format']}, from a newer Digitlens. "
                    "Upgrade Digitlens to open it."
                )
            return _build(header, file.get_tensors())
    except (safetensors.SafetensorError, ValueError, TypeError, LookupError, MemoryError) as error:
        raise InputError(f"{path} is damaged, or is not a Digitlens model ({error}).") from error


def _build(header: dict[str, Any], tensors: Parameters) -> Model:
    if header.pop("sha256") != _checksum(header, tensors):
        raise ValueError("its checksum does not match")
    kind, labels = INPUT_KINDS[header["input"]], tuple(map(str, header["labels"]))
    network = Network(kind.shape, [_layer(**settings) for settings in header["layers"]])
    parameters = network.named_parameters()
    if _shapes(parameters) != _shapes(tensors) or network.shapes[-1] != (len(labels),):
        raise ValueError("its weights, layers and labels do not fit together")
    for name, array in parameters.items():
        array[...] = tensors[name]
    if not np.isfinite(network.values).all():
        raise ValueError("some of its weights are not numbers")
    return Model(
        network, labels, kind, dict(header["recipe"]), dict(header["scores"]), str(header["note"])
    )


def _layer(kind: str, **settings: Any) -> Any:
    frozen = {name: tuple(v) if isinstance(v, list) else v for name, v in settings.items()}
    return LAYERS[kind](**frozen)


def _shapes(tensors: Parameters) -> dict[str, tuple[int, ...]]:
    return {name: array.shape for name, array in tensors.items()}


def _checksum(header: dict[str, Any], tensors: Parameters) -> str:
    digest = hashlib.sha256(json.dumps(header, sort_keys=True).encode())
    for name in sorted(tensors):
        digest.update(tensors[name].tobytes())
    return digest.hexdigest()
