"""A flat map of what each layer makes of the test pictures.

Each class has a home on a ring. A picture is pulled towards every home, and the harder the more its
activations are like that class's average. The rule is the same for every layer, so only the network
can part the clouds; and it is a formula, so any new picture has an exact place.
"""

from dataclasses import dataclass

import numpy as np

from model.arrays import Bytes, Floats, Indices, cuts
from model.classifier import Model, Reading
from model.data.labelled import Labelled
from model.evaluation import Progress

SHOWN = 1000
POWER = 2.5  # the pull falls with this power of the distance squared
SPREAD = 0.075  # of a fixed random shadow of the activations, or a cloud would shrink to a dot


@dataclass(frozen=True)
class Projection:
    centre: Floats  # the average of all pictures
    directions: Floats  # from there to each class's average: (classes, activations)
    shadow: Floats  # (2, activations)

    def place(self, activations: Floats) -> Floats:
        """From (activations, pictures) to (2, pictures)."""
        # By angle, so that bolder ink is no further from home than faint ink.
        unit = _unit(activations - self.centre)
        pulls = np.maximum(1 - self.directions @ unit, 1e-6) ** -POWER
        points: Floats = homes(len(pulls)) @ (pulls / pulls.sum(axis=0)) + self.shadow @ unit
        return points


@dataclass(frozen=True)
class LayerMaps:
    """Each list has the pixels first, and then every stage."""

    projections: list[Projection]
    points: list[Floats]
    neighbours: list[float]  # how often a picture's nearest neighbour is of its own class
    labels: Indices

    def places(self, reading: Reading) -> list[Floats]:
        stages = [reading.activations(number) for number in range(len(self.points) - 1)]
        return [
            projection.place(values.reshape(-1, 1))[:, 0]
            for projection, values in zip(self.projections, [reading.x, *stages], strict=True)
        ]


def homes(classes: int) -> Floats:
    """Clockwise from the top, y down."""
    turns = 2 * np.pi * np.arange(classes) / classes
    return np.array([np.sin(turns), -np.cos(turns)], np.float32)


def layer_maps(model: Model, data: Labelled, progress: Progress) -> LayerMaps:
    # The averages are of other pictures if there are enough, so they cannot flatter those shown.
    shown = slice(SHOWN)
    averaged = slice(SHOWN, 2 * SHOWN) if len(data) >= 2 * SHOWN else shown
    members = data.labels[averaged, None] == np.arange(len(data.classes))
    shares = (members / np.maximum(1, members.sum(axis=0))).astype(np.float32)
    projections = []
    for layer in _activations(model, data.pictures[averaged]):
        centre = layer.mean(axis=1, keepdims=True)
        shadow = SPREAD * np.random.default_rng(0).standard_normal((2, len(layer)), np.float32)
        projections.append(Projection(centre, _unit((layer - centre) @ shares).T, shadow))
    progress(0.4)
    layers = _activations(model, data.pictures[shown])
    return LayerMaps(
        projections,
        [each.place(layer) for each, layer in zip(projections, layers, strict=True)],
        [_neighbour_accuracy(layer, data.labels[shown]) for layer in layers],
        data.labels[shown],
    )


def _unit(columns: Floats) -> Floats:
    scaled: Floats = columns / (np.linalg.norm(columns, axis=0) + 1e-12)
    return scaled


def _activations(model: Model, pictures: Bytes) -> list[Floats]:
    def of_batch(batch: Bytes) -> list[Floats]:
        x = model.kind.to_network(batch)
        steps = model.network.forward(x)
        layers = [x, *(steps[stage.last].output for stage in model.network.stages)]
        return [layer.reshape(-1, len(batch)) for layer in layers]

    batches = [of_batch(pictures[cut]) for cut in cuts(len(pictures), 100)]
    return [np.hstack(layer) for layer in zip(*batches, strict=True)]


def _neighbour_accuracy(layer: Floats, labels: Indices) -> float:
    """Measured in the layer's whole space, and not on the map."""
    products = layer.T @ layer
    distances = np.diag(products) - 2 * products  # squared, less a constant in each row
    np.fill_diagonal(distances, np.inf)
    return float((labels[distances.argmin(axis=1)] == labels).mean())
