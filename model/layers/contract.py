"""What every layer promises.

Arrays hold the batch in their *last* axis: (neurons, batch) or (maps, rows, columns, batch).
Whatever a layer does to one value, it then does to a contiguous run of them, as suits NumPy.

`dy` is the gradient of the loss with respect to a layer's output y, and `dx` to its input x.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

from model.arrays import Floats, Shape
from model.layers.window import Window

Parameters = dict[str, Floats]


class Step(NamedTuple):
    """A layer's output for one batch, and the way back from it."""

    output: Floats
    input_gradient: Callable[[Floats], Floats]
    # Writes into arrays shaped like the parameters. Apart from `input_gradient`, because training
    # has no use for the first layer's dx, and an explanation has no use for these.
    parameter_gradients: Callable[[Floats, Parameters], None] | None = None
    # Like `input_gradient`, but along the line from an input of 0 to this input. Only a curve
    # needs one: elsewhere that line is the tangent. Explanations follow it, so that they add up.
    input_secant: Callable[[Floats], Floats] | None = None


@dataclass(frozen=True)
class Layer(ABC):
    """A layer's fields are its settings. It owns no weights and keeps nothing between calls."""

    # Its name in a weights file.
    kind: ClassVar[str]
    # True if it computes new neurons; False if it only adjusts or rearranges the ones it is given.
    makes_neurons: ClassVar[bool] = False
    # What the page calls it: after a count if it makes neurons ("20 filters"), or else alone.
    caption: ClassVar[str] = "neurons"

    def output_shape(self, shape: Shape) -> Shape:
        """Raises ValueError if the layer cannot take this input."""
        return shape

    def parameter_shapes(self, shape: Shape) -> dict[str, Shape]:
        return {}

    @property
    def window(self) -> Window | None:
        """The square that one output sees, if it does not see everything."""
        return None

    def offset(self, parameters: Parameters) -> Floats | float:
        """What each neuron or map gives for an input of zero."""
        return parameters.get("bias", 0.0)

    @abstractmethod
    def forward(self, x: Floats, parameters: Parameters) -> Step:
        """Neither this nor the way back may change the arrays that it is given."""
