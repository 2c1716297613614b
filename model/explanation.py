"""Why a network answered as it did. Everything here comes from the backward pass of training.

ReLU and max pooling only choose which values pass. Once a picture has made those choices, each
logit is a plain weighted sum of the input and the biases, and its gradient holds the weights.
"""

from dataclasses import dataclass

import numpy as np

from model.arrays import Floats, largest
from model.classifier import Model, Reading
from model.layers import ReLU
from model.network import Network, backward

Neuron = tuple[int, int]  # a stage (-1 is the input), and a place in its flattened activations


def evidence(reading: Reading, favoured: int, opposed: int) -> tuple[Floats, float]:
    """Each input value's share of logit[favoured] − logit[opposed], and the biases' share."""
    difference = np.zeros_like(reading.steps[-1].output)
    difference[favoured] += 1
    difference[opposed] -= 1
    gradients = dict(backward(reading.steps, difference))
    from_biases = sum(
        float(
            parameters["bias"]
            @ gradients[position].reshape(len(parameters["bias"]), -1).sum(axis=1)
        )
        for position, parameters in enumerate(reading.network.parameters)
        if "bias" in parameters
    )
    return (gradients[-1] * reading.x)[..., 0], from_biases


@dataclass(frozen=True)
class Arithmetic:
    """How one neuron came by its activation: sum(inputs × weights) + bias, then perhaps ReLU."""

    inputs: Floats  # the part of the stage before that it sees
    weights: Floats  # for a pooling neuron, 1 at the largest input and 0 elsewhere
    bias: float | None  # a pooling neuron has none
    total: float
    rectified: bool
    activation: float
    strongest: list[tuple[int, float, float]]  # place, activation and weight of its main inputs


def arithmetic(reading: Reading, neuron: Neuron, strongest: int = 6) -> Arithmetic:
    network, (number, index) = reading.network, neuron
    stage = network.stages[number]
    inputs, weights = reading.activations(number - 1), incoming_weights(reading, neuron)
    unit, *cell = np.unravel_index(index, stage.shape)
    biases = network.parameters[stage.first].get("bias")
    seen: tuple[slice, ...] = ()
    if window := network.layers[stage.first].window():
        side, stride = window
        maps = slice(None) if biases is not None else slice(unit, unit + 1)
        seen = (maps, *(slice(at * stride, at * stride + side) for at in cell))
    products = inputs * weights
    main = [place for place in largest(np.abs(products), strongest) if products.flat[place]]
    return Arithmetic(
        inputs[seen],
        weights[seen],
        None if biases is None else float(biases[unit]),
        float(products.sum(dtype=np.float64)),
        ReLU() in network.layers[stage.first : stage.last + 1],
        float(reading.activations(number).flat[index]),
        [(int(place), float(inputs.flat[place]), float(weights.flat[place])) for place in main],
    )


def incoming_weights(reading: Reading, neuron: Neuron) -> Floats:
    """What the neuron multiplies each activation of the stage before by, in that stage's shape."""
    stages, (number, index) = reading.network.stages, neuron
    start = stages[number - 1].last + 1 if number else 0
    steps = reading.steps[start : stages[number].first + 1]
    only_this = np.zeros_like(steps[-1].output)
    only_this[np.unravel_index(index, stages[number].shape)] = 1
    return dict(backward(steps, only_this))[-1][..., 0]


def strongest_paths(
    reading: Reading, end: Neuron, count: int = 4
) -> list[tuple[Neuron, Neuron, float]]:
    """Links (from, to, weight × activation): the largest few into `end`, then the largest one into
    each of those, and so on back to the input."""
    links, frontier = [], [end]
    for number in range(end[0], -1, -1):
        for neuron in frontier:
            products = reading.activations(number - 1) * incoming_weights(reading, neuron)
            for place in largest(np.abs(products), count if len(frontier) == 1 else 1):
                if product := float(products.flat[place]):
                    links.append(((number - 1, int(place)), neuron, product))
        frontier = sorted({source for source, target, _ in links if target[0] == number})
    return links


def visible_patch(network: Network, neuron: Neuron) -> tuple[int, int, int] | None:
    """Top, left and side of the square of input that a map's cell can see."""
    stage = network.stages[neuron[0]]
    if len(stage.shape) == 1:
        return None
    _, top, left = (int(at) for at in np.unravel_index(neuron[1], stage.shape))
    side = 1
    for layer in reversed(network.layers[: stage.first + 1]):
        size, stride = layer.window() or (1, 1)
        top, left, side = top * stride, left * stride, (side - 1) * stride + size
    return top, left, side


def templates(model: Model, most: int | None = None) -> Floats:
    """The first stage's weights as pictures: (neurons or filters, channels, rows, columns)."""
    reading = model.read(np.zeros(model.kind.picture_shape, np.uint8))
    shape = model.network.stages[0].shape
    firsts = np.arange(shape[0])[:most] * int(np.prod(shape[1:]))
    return np.array([arithmetic(reading, (0, int(index)), 1).weights for index in firsts])
