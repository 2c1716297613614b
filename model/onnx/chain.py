"""Builds our layers, one ONNX operator at a time.

ONNX reshapes and transposes freely, where we have just vectors and stacks of maps. So each tensor
on the picture's way is stood for by a *layout*: an array of that tensor's shape, which holds the
place that each value has in our latest layer. Rearranging a tensor just rearranges its layout.
"""

import math

import numpy as np

from model.arrays import Floats, Shape
from model.errors import InputError, TooLargeError
from model.layers import Dense, Flatten, Layer, Parameters, ScaleShift
from model.layers.window import Window
from model.network import Network
from model.onnx.tensors import Array, Attributes

MOST_LAYERS, LARGEST_LAYER, WIDEST_PADDING = 100, 2_000_000, 32


class Chain:
    def __init__(self, shape: Shape) -> None:
        self.input_shape = self.shape = shape
        self.layers: list[tuple[Layer, Parameters]] = []
        # A scale and a shift for each value, which wait to be folded into the next layer.
        self._affine: tuple[Floats, Floats] | None = None

    @property
    def layout(self) -> Array:
        """Of the latest layer as it stands, in a batch of one."""
        return np.arange(math.prod(self.shape)).reshape(1, *self.shape)

    def add(self, layer: Layer, **parameters: Array) -> Array:
        self._settle_affine()
        if {name: a.shape for name, a in parameters.items()} != layer.parameter_shapes(self.shape):
            raise ValueError(f"the weights of a {layer.kind} layer do not fit its input")
        self.shape = layer.output_shape(self.shape)
        self.layers.append((layer, parameters))
        if len(self.layers) > MOST_LAYERS or math.prod(self.shape) > LARGEST_LAYER:
            raise TooLargeError(
                f"A model may have {MOST_LAYERS} layers, of {LARGEST_LAYER:,} neurons at most."
            )
        return self.layout

    def add_on_maps(self, layout: Array, layer: Layer, **parameters: Array) -> Array:
        if len(self.shape) != 3 or not np.array_equal(layout, self.layout):
            raise InputError("It reshapes or transposes its maps, which Digitlens cannot follow.")
        return self.add(layer, **parameters)

    def dense(self, layout: Array, weight: Array, bias: Array | float = 0) -> Array:
        if weight.ndim != 2 or not layout.size == layout.shape[-1] == len(weight):
            raise InputError("It has a dense layer that does not take all of the layer before.")
        ours = weight[np.argsort(layout.ravel())].astype(np.float64)
        biases = np.zeros(weight.shape[1]) + np.ravel(bias)
        # Before the first neurons, or across maps, there is no layer for it to be seen in.
        if self._affine and (len(self.shape) == 3 or not self.layers):
            (scale, shift), self._affine = self._affine, None
            ours, biases = scale[:, None] * ours, biases + shift @ ours
        if len(self.shape) > 1:
            self.add(Flatten())
        return self.add(Dense(len(biases)), weight=ours, bias=biases).reshape(
            *layout.shape[:-1], -1
        )

    def affine(self, layout: Array, scale: Array | float, shift: Array | float) -> Array:
        """Each value times a constant, plus another."""
        order = np.argsort(layout.ravel())
        times, plus = (
            np.broadcast_to(each, layout.shape).ravel()[order] for each in (scale, shift)
        )
        before = self._affine or (1.0, 0.0)
        self._affine = times * np.float64(before[0]), times * np.float64(before[1]) + plus
        return layout

    def _settle_affine(self) -> None:
        if not self._affine:
            return
        (scale, shift), self._affine = (a.reshape(self.shape[0], -1) for a in self._affine), None
        if np.ptp(scale, axis=1).any() or np.ptp(shift, axis=1).any():
            raise InputError("It scales each cell of a map differently, which Digitlens cannot.")
        scale, shift = scale[:, 0], shift[:, 0]
        latest = self.layers[-1][1] if self.layers else {}
        if (scale == 1).all() and "bias" in latest:  # as when MatMul is followed by Add
            latest["bias"] = latest["bias"] + shift
        elif shift.any() or not np.allclose(scale, 1, atol=1e-7, rtol=0):
            self.add(ScaleShift(), scale=scale, shift=shift)

    def window(self, attributes: Attributes, padding: Array) -> Window:
        """From a Conv's or a pooling's attributes, and the padding of any Pad before it."""
        sizes, strides = attributes["kernel_shape"], attributes.get("strides", [1])
        if len(sizes) != 2 or len(self.shape) != 3 or {*attributes.get("dilations", [1])} != {1}:
            raise InputError("It has a window that is dilated, or does not slide over a picture.")
        size, stride, side = sizes[0], strides[0], self.shape[1]
        top, left, bottom, right = (padding + attributes.get("pads", 0)).tolist()
        if len({*sizes}) > 1 or len({*strides}) > 1 or (top, bottom) != (left, right):
            raise InputError("It has a window, a stride or a padding that is not square.")
        if (mode := attributes.get("auto_pad", b"")).startswith(b"SAME"):
            total = max(0, (math.ceil(side / stride) - 1) * stride + size - side)
            top = (total + (mode == b"SAME_LOWER")) // 2
            bottom = total - top
        elif attributes.get("ceil_mode"):
            more = -(side + top + bottom - size) % stride
            bottom += more if bottom + more < size else 0  # a window must start inside the picture
        if max(top, bottom) > WIDEST_PADDING:
            raise TooLargeError(f"It has a padding of more than {WIDEST_PADDING} cells.")
        return Window(size, stride, (top, bottom))

    def finished(self, layout: Array) -> Network:
        """Ends in a dense layer with an output for each class, in the order of `layout`."""
        self._settle_affine()
        if layout.size == 1:  # one logit for yes against no
            self.dense(layout.reshape(1, 1), np.array([[0.0, 1.0]]))
        elif len(self.shape) > 1 or not np.array_equal(layout.ravel(), self.layout.ravel()):
            if layout.size > 1000:
                raise InputError("It ends in maps, and not in one score for each class.")
            self.dense(layout.reshape(1, -1), np.eye(layout.size))
        network = Network(self.input_shape, [layer for layer, _ in self.layers])
        for ours, (_, theirs) in zip(network.parameters, self.layers, strict=True):
            for name, array in theirs.items():
                ours[name][...] = array
        if not np.isfinite(network.values).all():
            raise InputError("Some of its weights are not numbers: its training diverged.")
        return network
