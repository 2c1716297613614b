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
from model.network import Network
from model.onnx.graph import Graph
from model.onnx.scalings import HANDICAPS, SCALINGS, Scaling, misfit
from model.onnx.tensors import DataFile

FIRST_LOOK, CLOSER_LOOK = 100, 1000  # pictures
MOST_MULTIPLICATIONS = 30e9  # in the closer look, which is shorter for a large network
# What a malformed graph makes NumPy or protobuf raise.
MALFORMED = (DecodeError, ValueError, TypeError, LookupError, AttributeError, ArithmeticError)
PUBLISHED_NAMES = {"t-shirt/top": "T-shirt", "trouser": "trousers", "ankle boot": "boot"}


@dataclass(frozen=True)
class _Trial:
    model: Model
    scaling: Scaling
    handicap: float
    pictures: Labelled | None  # None if its classes are not those of any that we have

    def look(self, count: int) -> tuple[float, float]:
        """The accuracy and the misfit, on so many pictures."""
        assert self.pictures
        logits = self.model.logits(self.pictures.pictures[:count]).astype(float)
        labels = self.pictures.labels[:count]
        accuracy = float((logits.argmax(axis=0) == labels).mean())
        return accuracy, self.handicap * misfit(logits, labels)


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
        graph = Graph.of(proto.graph, data_file)
        facts = {each.key: each.value for each in proto.metadata_props}
        if "digitlens" in facts:  # one of our own
            kind, scaling = kind or INPUT_KINDS[facts["digitlens"]], scaling or SCALINGS["0-255"]
            labels = labels or [str(each) for each in json.loads(facts["labels"])]
        trials = _trials(graph, samples, scaling, kind, labels, check)
    except MALFORMED as error:
        raise InputError(f"It is damaged, or is not an ONNX model ({str(error)[:120]}).") from error
    count = len(trials[0].model.labels)
    if labels and len(labels) != count:
        raise InputError(f"It has {count} outputs, but {len(labels)} different names were given.")

    testable = [each for each in trials if each.pictures]
    best, verdict = _best(testable) if testable else (None, "")
    model, chosen = (trial := best or trials[0]).model, trial.scaling
    if not testable and not scaling:
        verdict = "That is a guess: there are no pictures of its classes here to try it on."
    if labels and not best:  # the names are of something else, so our pictures are no test
        model = replace(model, recipe=model.recipe | {"data": None})
    note = f"Imported, with pixels scaled {chosen.words}. {verdict}".strip()
    return replace(model, labels=tuple(labels or model.labels), note=note)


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
        usual = {SCALINGS[name]: handicap for name, handicap in HANDICAPS[data].items()}
        for each, handicap in ({scaling: 1.0} if scaling else usual).items():
            network, own_labels = graph.network(layout, *each.from_ours(data.kind))
            check(network)
            names, is_known = _classes(data, network.shapes[-1][0], labels, own_labels)
            recipe = {
                "imported": "onnx",
                "data": data.name if is_known else None,
                "mean": each.mean,
                "deviation": each.deviation,
            }
            model, pictures = Model(network, names, data.kind, recipe), samples(data)
            trials.append(_Trial(model, each, handicap, pictures.only(names) if is_known else None))
    return trials


def _classes(
    data: DataSet, count: int, given: Sequence[str] | None, own: Sequence[str]
) -> tuple[tuple[str, ...], bool]:
    """What to call the outputs, and whether those are classes of this data set."""
    ours = {name.lower(): name for name in data.classes} | {
        published: name for published, name in PUBLISHED_NAMES.items() if name in data.classes
    }
    for names in (given or (), own):
        matched = tuple(ours.get(name.lower(), "") for name in names)
        if len({*matched} - {""}) == len(matched) == count:
            return matched, True
    names = tuple(own) if len({*own}) == len(own) == count else tuple(map(str, range(count)))
    if count == len(data.classes) and all(map(str.isdecimal, names)):
        return data.classes, True
    return names, False


def _contenders(trials: list[_Trial], count: int) -> list[tuple[_Trial, float, float]]:
    """With their accuracy and misfit: those that chance alone could have put behind the first."""
    looks = [(each, *each.look(count)) for each in trials]
    seen = min(count, *(len(each.pictures or ()) for each in trials))
    floor = max(accuracy for _, accuracy, _ in looks) - 1.5 / seen**0.5  # 3 standard errors
    return [look for look in looks if look[1] >= floor]


def _best(trials: list[_Trial]) -> tuple[_Trial | None, str]:
    """A quick look at all, and a closer one at those that could be the best."""
    close = [each for each, *_ in _contenders(trials, FIRST_LOOK)]
    affordable = MOST_MULTIPLICATIONS / len(close) / close[0].model.network.multiplications
    count = int(np.clip(affordable, FIRST_LOOK, CLOSER_LOOK))
    best, accuracy, _ = min(_contenders(close, count), key=lambda look: look[2])

    assert best.pictures
    count, chance = min(count, len(best.pictures)), 1 / len(best.pictures.classes)
    if accuracy < chance + max(0.12, 3 * (chance * (1 - chance) / count) ** 0.5):
        return None, (
            "Nothing that was tried beats guessing: it may be untrained, have learned other "
            "pictures, or need a scaling of its own."
        )
    verdict = f"It then reads {accuracy:.1%} of {count:,} {best.pictures.title}."
    if count < FIRST_LOOK and len({each.scaling for each in close}) > 1:
        verdict += " So few can mislead: if you know its scaling, give it with --scaling."
    return best, verdict
