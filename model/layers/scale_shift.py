"""A scale and a shift for each neuron or map: what batch normalization is once it is trained."""

from dataclasses import dataclass

import numpy as np

from model.arrays import Floats, Shape
from model.layers.contract import Layer, Parameters, Step


@dataclass(frozen=True)
class ScaleShift(Layer):
    kind = "scale_shift"
    caption = "scale and shift"

    def parameter_shapes(self, shape: Shape) -> dict[str, Shape]:
        return {"scale": shape[:1], "shift": shape[:1]}

    def offset(self, parameters: Parameters) -> Floats:
        return parameters["shift"]

    def forward(self, x: Floats, parameters: Parameters) -> Step:
        others = tuple(range(1, x.ndim))
        scale, shift = (np.expand_dims(parameters[name], others) for name in ("scale", "shift"))

        def parameter_gradients(dy: Floats, gradients: Parameters) -> None:
            gradients["scale"][...] = (dy * x).sum(axis=others)
            gradients["shift"][...] = dy.sum(axis=others)

        return Step(x * scale + shift, lambda dy: dy * scale, parameter_gradients)
