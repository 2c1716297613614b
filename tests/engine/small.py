"""Small random models, and the slow, sure way to find a gradient."""

import numpy as np

from model.classifier import Model
from model.inputs import DRAWING
from model.network import Network


def random_model(layers, kind=DRAWING, dtype=np.float32):
    """Unlike a new network, it has no bias of 0 or scale of 1 to hide a mistake behind."""
    rng = np.random.default_rng(0)
    network = Network(kind.shape, layers)
    network.initialize(rng, gain=2)
    for parameters in network.parameters:
        for name in sorted(parameters.keys() - {"weight"}):
            parameters[name] += rng.normal(0, 0.3, parameters[name].shape)
    labels = tuple("abcdefghij"[: network.shapes[-1][0]])
    return Model(network.with_values(network.values.astype(dtype)), labels, kind)


def noise(kind=DRAWING, seed=0):
    return np.random.default_rng(seed).integers(256, size=kind.picture_shape, dtype=np.uint8)


def finite_differences(loss, array, step=1e-6):
    gradient = np.empty(array.shape)
    for index in np.ndindex(array.shape):
        value = array[index]
        array[index] = value + step
        above = loss()
        array[index] = value - step
        gradient[index] = (above - loss()) / (2 * step)
        array[index] = value
    return gradient


def parameter_gradients(step, parameters, dy):
    gradients = {name: np.full_like(array, np.nan) for name, array in parameters.items()}
    if step.parameter_gradients:
        step.parameter_gradients(dy, gradients)
    return gradients
