"""A network: a list of layers, and one flat array that holds all their parameters."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from model.arrays import Floats, Shape, aligned_zeros
from model.layers import Layer, Parameters, Silence, Step


@dataclass(frozen=True)
class Stage:
    """What a learner calls a layer: one that makes neurons, and those that then adjust them."""

    name: str
    shape: Shape
    first: int  # the position in the layer list of the layer that makes the neurons
    last: int  # and of the one that gives their final activations


class Network:
    def __init__(
        self, input_shape: Shape, layers: Sequence[Layer], values: Floats | None = None
    ) -> None:
        self.layers = tuple(layers)
        # shapes[i] goes into layer i, and shapes[i + 1] comes out.
        self.shapes = [input_shape]
        for layer in self.layers:
            self.shapes.append(layer.output_shape(self.shapes[-1]))
        # Where each parameter lies in the flat array: its layer, name, slice and shape.
        self.layout: list[tuple[int, str, slice, Shape]] = []
        self.size = 0
        for position, layer in enumerate(self.layers):
            for name, shape in layer.parameter_shapes(self.shapes[position]).items():
                start, self.size = self.size, self.size + math.prod(shape)
                self.layout.append((position, name, slice(start, self.size), shape))
        # Flat, so that an optimizer updates everything with a handful of NumPy calls.
        self.values = aligned_zeros(self.size, np.float32) if values is None else values
        self.parameters = self.views(self.values)
        self.stages = list(self._find_stages())

    def forward(self, x: Floats) -> list[Step]:
        """Every layer's step for a batch. The last output is the logits."""
        steps = []
        for layer, parameters in zip(self.layers, self.parameters, strict=True):
            steps.append(layer.forward(x, parameters))
            x = steps[-1].output
        return steps

    def gradient(self, steps: Sequence[Step], dy: Floats) -> Floats:
        """Backpropagation: from the logits' gradient to every parameter's, flat like `values`."""
        flat = np.empty_like(self.values)
        gradients = self.views(flat)
        for position, step_dy in backward(steps, dy):
            if fill := steps[position].parameter_gradients:
                fill(step_dy, gradients[position])
            if position == self.stages[0].first:
                break  # nothing before it learns
        return flat

    def views(self, flat: Floats) -> list[Parameters]:
        """Cuts a flat array into each layer's named, shaped parts, without copying."""
        views: list[Parameters] = [{} for _ in self.layers]
        for position, name, part, shape in self.layout:
            views[position][name] = flat[part].reshape(shape)
        return views

    def named_parameters(self) -> Parameters:
        return {
            f"{stage.name}.{name}": array
            for stage in self.stages
            for name, array in self.parameters[stage.first].items()
        }

    def randomise(self, rng: np.random.Generator) -> None:
        """Random weights, so that neurons learn different things; small, so that sums stay so."""
        for parameters in self.parameters:
            if (weight := parameters.get("weight")) is not None:
                inputs = weight.size // parameters["bias"].size
                weight[...] = rng.normal(0, math.sqrt(0.5 / inputs), weight.shape)

    def silencing(self, units: Mapping[int, Sequence[int]]) -> "Network":
        """A twin in which the given neurons or maps of each stage are switched off."""
        layers, values = list(self.layers), self.values
        for number in sorted(units, reverse=True):
            stage = self.stages[number]
            if stage is self.stages[-1]:
                # A logit of zero can still be the highest, so an output is pushed far below it.
                values = values.copy()
                self.views(values)[stage.first]["bias"][list(units[number])] -= 1000
            else:
                layers.insert(stage.last + 1, Silence(tuple(units[number])))
        return Network(self.shapes[0], layers, values)

    def _find_stages(self) -> Iterator[Stage]:
        starts = [position for position, layer in enumerate(self.layers) if layer.makes_neurons]
        for number, (first, end) in enumerate(pairwise([*starts, len(self.layers)]), start=1):
            shape = self.shapes[first + 1]
            last = max(i for i in range(first, end) if self.shapes[i + 1] == shape)
            yield Stage(
                "output" if end == len(self.layers) else f"layer{number}", shape, first, last
            )


def backward(steps: Sequence[Step], dy: Floats) -> Iterator[tuple[int, Floats]]:
    """The chain rule, lazily. From the last step to the first, yields each step's position and the
    gradient at its output; then -1 and the gradient at the input."""
    for position in reversed(range(len(steps))):
        yield position, dy
        dy = steps[position].input_gradient(dy)
    yield -1, dy
