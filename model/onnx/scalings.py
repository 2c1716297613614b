"""The usual ways to scale pixels, and how well one of them suits a network."""

from dataclasses import dataclass

import numpy as np

from model.data.sets import CIFAR10, FASHION_MNIST, MNIST, DataSet
from model.errors import InputError
from model.inputs import InputKind
from model.loss import log_softmax
from model.onnx.tensors import Array


@dataclass(frozen=True)
class Scaling:
    """Their network is given (pixel / 255 − mean) / deviation."""

    words: str
    mean: tuple[float, ...]
    deviation: tuple[float, ...]

    def from_ours(self, kind: InputKind) -> tuple[Array, Array]:
        """The scale and the shift from our network's input to theirs."""
        mean, deviation = np.array(self.mean, float), np.array(self.deviation, float)
        return kind.spread / 255 / deviation, (kind.centre / 255 - mean) / deviation


CIFAR_MEAN = (0.4914, 0.4822, 0.4465)
SCALINGS = {
    "0-1": Scaling("from 0 to 1", (0,), (1,)),
    "0-255": Scaling("from 0 to 255", (0,), (1 / 255,)),
    "-1-1": Scaling("from -1 to 1", (0.5,), (0.5,)),
    "mnist": Scaling("by MNIST's mean and deviation", (0.1307,), (0.3081,)),
    "fashion": Scaling("by Fashion-MNIST's mean and deviation", (0.286,), (0.353,)),
    "cifar": Scaling("by CIFAR-10's mean and deviation", CIFAR_MEAN, (0.247, 0.2435, 0.2616)),
    "cifar-0.2": Scaling(  # each picture's own deviation, averaged: many tutorials have it
        "by CIFAR-10's mean and a deviation of 0.2", CIFAR_MEAN, (0.2023, 0.1994, 0.201)
    ),
    "imagenet": Scaling(
        "by ImageNet's mean and deviation", (0.485, 0.456, 0.406), (0.229, 0.224, 0.225)
    ),
}
RARE = 1.15  # a scaling that few people use must do this much better than a common one
_EVERYWHERE = {"0-1": 1.0, "0-255": 1.0, "-1-1": 1.0}
HANDICAPS: dict[DataSet, dict[str, float]] = {
    MNIST: _EVERYWHERE | {"mnist": 1},
    FASHION_MNIST: _EVERYWHERE | {"mnist": RARE, "fashion": RARE},
    CIFAR10: _EVERYWHERE | {"cifar": 1, "cifar-0.2": 1, "imagenet": RARE},
}
FACTORS = np.geomspace(1e-4, 1e3, 71)


def scaling_from(text: str) -> Scaling:
    """A name, or "MEAN,DEVIATION", or three of each."""
    if text in SCALINGS:
        return SCALINGS[text]
    try:
        mean, deviation = np.array(text.split(","), float).reshape(2, -1)
        if len(mean) in (1, 3) and np.isfinite([mean, deviation]).all() and deviation.min() > 0:
            return Scaling(f"by mean and deviation {text}", (*mean,), (*deviation,))
    except ValueError:
        pass
    raise InputError(f"A scaling is one of {', '.join(SCALINGS)}, or MEAN,DEVIATION.")


def misfit(logits: Array, labels: Array) -> float:
    """A wrong scale may leave the answers alone, and only make them far too sure or unsure. So this
    is the loss once the logits are multiplied by the best factor, and more the further that is
    from 1. Training often leaves a network too sure, so that counts half."""
    losses = [-log_softmax(f * logits)[labels, np.arange(len(labels))].mean() for f in FACTORS]
    penalties = 1 + np.where(FACTORS < 1, 0.1, 0.2) * np.log(FACTORS) ** 2
    return float(((np.nan_to_num(losses, nan=np.inf) + 0.02) * penalties).min())
