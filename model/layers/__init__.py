"""The layers. One that is listed in LAYERS can be saved, loaded, trained, explained and drawn."""

from model.layers.contract import Layer, Parameters, Step
from model.layers.convolution import Convolution
from model.layers.dense import Dense
from model.layers.pooling import MaxPool
from model.layers.simple import Flatten, ReLU, Silence

LAYERS: dict[str, type[Layer]] = {
    layer.kind: layer for layer in (Convolution, Dense, Flatten, MaxPool, ReLU, Silence)
}

__all__ = [
    "LAYERS",
    "Convolution",
    "Dense",
    "Flatten",
    "Layer",
    "MaxPool",
    "Parameters",
    "ReLU",
    "Silence",
    "Step",
]
