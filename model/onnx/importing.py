"""Somebody's ONNX file as one of our models.

The file does not say what its pictures were of, or how their pixels were scaled. So each usual way
is tried on training pictures, and the one that the network reads best is taken.
"""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import product

import numpy as np
import onnx
from google.protobuf.message import DecodeError

from model.classifier import Model
from model.data.labelled import Labelled
from model.data.sets import CIFAR10, FASHION_MNIST, MNIST, DataSet
from model.errors import InputError
from model.inputs import INPUT_KINDS, PHOTO, InputKind
from model.loss import log_softmax
from model.network import Network
from model.onnx.graph import Graph
from model.onnx.tensors import Array, DataFile


@dataclass(frozen=True)
class Scaling:
    """Their network is given (pixel / 255 − mean) / deviation."""

    words: str
    mean: tuple[float, ...]
    deviation: tuple[float, ...]
    only_for: DataSet | None = None


SCALINGS = {
    "0-1": Scaling("from 0 to 1", (0,), (1,)),
    "0-255": Scaling("from 0 to 255", (0,), (1 / 255,)),
    "-1-1": Scaling("from −1 to 1", (0.5,), (0.5,)),
    "mnist": Scaling("by MNIST's mean and deviation", (0.1307,), (0.3081,)),
    "fashion": Scaling("by Fashion-MNIST's mean and deviation", (0.286,), (0.353,), FASHION_MNIST),
    "cifar": Scaling(
        "by CIFAR-10's mean and deviation",
        (0.4914, 0.4822, 0.4465),
        (0.247, 0.2435, 0.2616),
        CIFAR10,
    ),
    "imagenet": Scaling(
        "by ImageNet's mean and deviation", (0.485, 0.456, 0.406), (0.229, 0.224, 0.225), CIFAR10
    ),
}
FIRST_LOOK, CLOSER_LOOK = 100, 1000  # pictures
CLOSE_BEHIND = 0.1  # in accuracy: these get the closer look
SURENESS = np.geomspace(1e-4, 1e3, 71)


def scaling_from(text: str) -> Scaling:
    """A name, or "MEAN,DEVIATION", or three of each."""
    if text in SCALINGS:
        return SCALINGS[text]
    try:
        mean, deviation = np.array(text.split(","), float).reshape(2, -1)
        if len(mean) in (1, 3) and np.isfinite([mean, deviation]).all() and deviation.min() > 0:
            return Scaling("as was given", (*mean,), (*deviation,))
    except ValueError:
        pass
    raise InputError(f"A scaling is one of {', '.join(SCALINGS)}, or MEAN,DEVIATION.")


@dataclass(frozen=True)
class _Trial:
    model: Model
    scaling: Scaling
    pictures: Labelled | None


@np.errstate(all="ignore")
def from_onnx(
    content: bytes,
    data_file: DataFile,
    samples: Callable[[DataSet], Labelled],
    *,
    scaling: Scaling | None = None,
    kind: InputKind | None = None,
    labels: Sequence[str] | None = None,
    check: Callable[[Network], None] = lambda network: None,
) -> Model:
    """Its note says what was chosen. `check` may refuse the network before any picture is run."""
    try:
        proto = onnx.load_model_from_string(content)
        if not proto.graph.node:
            raise ValueError("it has no operators")
        graph, facts = (
            Graph.of(proto.graph, data_file),
            {p.key: p.value for p in proto.metadata_props},
        )
        if "digitlens" in facts:  # one of our own
            kind, scaling = kind or INPUT_KINDS[facts["digitlens"]], scaling or SCALINGS["0-255"]
            labels = labels or [str(each) for each in json.loads(facts["labels"])]
        trials = _trials(graph, samples, scaling, kind, labels, check)
    except (
        DecodeError,
        ValueError,
        TypeError,
        LookupError,
        AttributeError,
        ArithmeticError,
    ) as error:
        raise InputError(f"It is damaged, or is not an ONNX model ({str(error)[:120]}).") from error
    best, verdict = _best(trials)
    model = replace(
        best.model, note=f"Imported, with pixels scaled {best.scaling.words}. {verdict}"
    )
    if not labels:
        return model
    if len(labels) != len(model.labels):
        raise InputError(f"It has {len(model.labels)} outputs, but {len(labels)} names were given.")
    return replace(model, labels=tuple(labels))


def _trials(
    graph: Graph,
    samples: Callable[[DataSet], Labelled],
    scaling: Scaling | None,
    kind: InputKind | None,
    labels: Sequence[str] | None,
    check: Callable[[Network], None],
) -> list[_Trial]:
    data_sets = [CIFAR10] if graph.kind is PHOTO else [MNIST, FASHION_MNIST]
    data_sets = [each for each in data_sets if kind in (None, each.kind)]
    if not data_sets or (scaling and len(scaling.mean) > graph.kind.channels):
        raise InputError(f"It takes {'colour' if graph.kind is PHOTO else 'grey'} pictures.")
    trials = []
    for data, layout in product(data_sets, graph.layouts):
        usual = [each for each in SCALINGS.values() if each.only_for in (None, data)]
        for each in [scaling] if scaling else usual:
            network, own_labels = graph.network(layout, *_from_ours(data.kind, each))
            check(network)
            [count] = network.shapes[-1]
            names = own_labels if len(own_labels) == count else [str(n) for n in range(count)]
            if count == len(data.classes) and all(map(str.isdecimal, names)):
                names = list(data.classes)
            elif labels and len(labels) == count and {*labels} <= {*data.classes}:
                names = list(labels)
            is_known = {*names} <= {*data.classes} and (count == 10 or bool(own_labels or labels))
            recipe = {"imported": "onnx", "data": data.name if is_known else None}
            recipe |= {"mean": each.mean, "deviation": each.deviation}  # type: ignore[dict-item]
            model = Model(network, tuple(names), data.kind, recipe)
            trials.append(_Trial(model, each, samples(data).only(names) if is_known else None))
    return trials


def _from_ours(kind: InputKind, scaling: Scaling) -> tuple[Array, Array]:
    """The scale and the shift from our network's input to theirs."""
    deviation = np.array(scaling.deviation, float)
    return kind.spread / 255 / deviation, (kind.centre / 255 - np.array(scaling.mean)) / deviation


def _best(trials: list[_Trial]) -> tuple[_Trial, str]:
    testable = [(each, each.pictures) for each in trials if each.pictures]
    if not testable:
        return trials[0], "Its classes are not those of any pictures here, so that is a guess."
    looks = [_tried(each.model, pictures, FIRST_LOOK)[0] for each, pictures in testable]
    close = [
        pair
        for pair, look in zip(testable, looks, strict=True)
        if look >= max(looks) - CLOSE_BEHIND
    ]
    results = [_tried(each.model, pictures, CLOSER_LOOK) for each, pictures in close]
    (best, pictures), (accuracy, _) = min(zip(close, results, strict=True), key=lambda x: x[1][1])
    count, chance = min(CLOSER_LOOK, len(pictures)), 1 / len(pictures.classes)
    if accuracy < chance + max(0.12, 3 * (chance * (1 - chance) / count) ** 0.5):
        return testable[0][0], (
            "Nothing that was tried beats guessing: it may be untrained, have learned other "
            "pictures, or need a scaling of its own."
        )
    return best, f"It then reads {accuracy:.1%} of {count:,} {pictures.title}."


def _tried(model: Model, data: Labelled, count: int) -> tuple[float, float]:
    """The accuracy, and a cost. A wrong scale may leave the answers alone and only make them far
    too sure or unsure, so the cost is the loss at the best sureness, and more the further off."""
    logits, labels = model.logits(data.pictures[:count]).astype(float), data.labels[:count]
    losses = [
        -log_softmax(each * logits)[labels, np.arange(len(labels))].mean() for each in SURENESS
    ]
    costs = (np.nan_to_num(losses, nan=np.inf) + 0.02) * (1 + 0.1 * np.log(SURENESS) ** 2)
    return float((logits.argmax(axis=0) == labels).mean()), float(costs.min())
