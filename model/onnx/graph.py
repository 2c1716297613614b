"""Follows an ONNX graph from its picture to its scores, and builds it from our layers."""

import math
from dataclasses import dataclass

import numpy as np
import onnx

from model.errors import InputError, TooLargeError
from model.inputs import DRAWING, PHOTO, InputKind
from model.layers import AveragePool, Convolution, Layer, LeakyReLU, MaxPool, ReLU, Sigmoid, Tanh
from model.network import Network
from model.onnx.chain import Chain
from model.onnx.tensors import (
    ON_CONSTANTS,
    REARRANGEMENTS,
    Array,
    Attributes,
    DataFile,
    array_of,
    attributes_of,
    axes_of,
)

ACTIVATIONS: dict[str, Layer] = {"Relu": ReLU(), "Sigmoid": Sigmoid(), "Tanh": Tanh()}
ENDINGS = {"Softmax", "LogSoftmax", "ArgMax"}
# What may come after the scores: scikit-learn's way to a label, and the like.
AFTERWARDS = {"ArrayFeatureExtractor", "Cast", "Concat", "Exp", "Log", "Normalizer", "ZipMap"}
AFTERWARDS |= {*ENDINGS, *REARRANGEMENTS}
FRACTIONS = {onnx.TensorProto.FLOAT, onnx.TensorProto.DOUBLE, onnx.TensorProto.FLOAT16}
NO_PADDING = np.zeros(4, int)
MOST_NODES = 2000
MOST_WORK = 50_000_000  # values that reading a graph may go through, beyond its own weights


@dataclass(frozen=True)
class Graph:
    nodes: list[onnx.NodeProto]
    constants: dict[str, Array]
    input: str
    batch: int  # that it was exported with, or 1 if it takes any
    layouts: list[Array]  # how its input may hold a picture; a flat colour one has two ways
    kind: InputKind  # DRAWING stands for any 28×28 grey picture

    @classmethod
    def of(cls, graph: onnx.GraphProto, data_file: DataFile) -> "Graph":
        constants = {each.name: array_of(each, data_file) for each in graph.initializer}
        inputs = [each for each in graph.input if each.name not in constants]
        if len(inputs) != 1:
            raise InputError(
                f"It has {len(inputs)} inputs, and Digitlens gives a model one picture. "
                "In Keras, leave out layers such as RandomRotation and Normalization."
            )
        if len(graph.node) > MOST_NODES:
            raise TooLargeError(f"It has more than {MOST_NODES:,} operators.")
        for node in (each for each in graph.node if each.op_type == "Constant"):
            [value] = attributes_of(node).values()
            is_tensor = isinstance(value, onnx.TensorProto)
            constants[node.output[0]] = array_of(value, data_file) if is_tensor else np.array(value)
        sizes = [max(1, each.dim_value) for each in inputs[0].type.tensor_type.shape.dim]
        for kind in (DRAWING, PHOTO):
            places = np.arange(math.prod(kind.shape)).reshape(kind.shape)
            for batch, shape in ((math.prod(sizes[:1]), [1, *sizes[1:]]), (1, sizes)):
                if math.prod(shape) == places.size:
                    ways = [places.reshape(shape), places.transpose(1, 2, 0).reshape(shape)]
                    is_flat = shape[-1] == places.size and kind is PHOTO
                    layouts = ways if is_flat else [ways[shape[-1] == 3]]
                    nodes = [each for each in graph.node if each.op_type != "Constant"]
                    return cls(nodes, constants, inputs[0].name, batch, layouts, kind)
        raise InputError(
            f"Its input is {' × '.join(map(str, sizes))}. "
            "Digitlens shows models of 28 × 28 grey pictures and of 32 × 32 colour ones."
        )

    def network(self, layout: Array, scale: Array, shift: Array) -> tuple[Network, list[str]]:
        """With our input first scaled and shifted by channel. Also any class names it has."""
        walk = _Walk(self, layout)
        walk.chain.affine(walk.chain.layout, scale.reshape(-1, 1, 1), shift.reshape(-1, 1, 1))
        allowance = MOST_WORK + 4 * sum(each.size for each in self.constants.values())
        for node in self.nodes:
            walk.take(node)
            allowance -= walk.constants.get(node.output[0], walk.latest).size
            if allowance < 0:
                raise TooLargeError("Its operators take too much arithmetic to follow.")
        return walk.finished(), walk.labels


class _Walk:
    def __init__(self, graph: Graph, layout: Array) -> None:
        self.graph, self.chain = graph, Chain(graph.kind.shape)
        self.constants, self.layouts = dict(graph.constants), {graph.input: layout}
        self.current = {graph.input}  # the tensors that stand for the latest layer
        self.latest, self.padding, self.has_ended = layout, NO_PADDING, False
        self.labels: list[str] = []

    def take(self, node: onnx.NodeProto) -> None:
        operator, attributes, output = node.op_type, attributes_of(node), node.output[0]
        flowing = [name for name in node.input if name in self.layouts]
        inputs = [self.layouts.get(name, self.constants.get(name)) for name in node.input]
        self._note_labels(operator, attributes, inputs[0] if node.input else None)
        if (
            not flowing
            or operator == "Shape"
            or (operator == "CastLike" and node.input[0] not in flowing)
        ):
            if operator not in ON_CONSTANTS:
                raise _unknown(operator)
            like = [np.float32(0)] if operator == "CastLike" else inputs[1:]
            self.constants[output] = np.asarray(
                ON_CONSTANTS[operator](attributes, inputs[0], *like)
            )
        elif self.has_ended:
            if operator not in AFTERWARDS:
                raise InputError(
                    f"It has {operator} after its softmax, which Digitlens cannot run."
                )
            self.layouts |= dict.fromkeys(node.output, self.latest)
        elif len(flowing) > 1 or flowing[0] not in self.current:
            raise InputError(
                f"It branches at {operator} {node.name!r}, as a skip connection does. "
                "Digitlens runs a single chain of layers."
            )
        else:
            place = list(node.input).index(flowing[0])
            others = [each for number, each in enumerate(inputs) if number != place]
            self.latest = self._apply(operator, attributes, self.layouts[flowing[0]], others, place)
            self.layouts |= dict.fromkeys(node.output, self.latest)
            self.current = {output} | (self.current if operator in REARRANGEMENTS else set())

    def _apply(
        self,
        operator: str,
        attributes: Attributes,
        x: Array,
        others: list[Array | None],
        place: int,
    ) -> Array:
        chain, given = self.chain, [each for each in others if each is not None]
        if self.padding.any() and operator not in ("Conv", "AveragePool", *REARRANGEMENTS):
            raise InputError(f"It has Pad before {operator}, which Digitlens cannot run.")
        match operator:
            case "Reshape" if len(given[0]) > 1 and given[0][0] == self.graph.batch:
                return REARRANGEMENTS[operator](attributes, x, np.array([1, *given[0][1:]]))
            case _ if operator in REARRANGEMENTS:
                return REARRANGEMENTS[operator](attributes, x, *given)
            case "Gather" if (
                place == 0 and x.shape[attributes.get("axis", 0)] == given[0].size == 1
            ):
                return np.asarray(np.take(x, given[0], attributes.get("axis", 0)))  # as in x[:, 0]
            case "Cast" if attributes["to"] in FRACTIONS:
                return x
            case _ if operator in ENDINGS:
                if operator == "ArgMax":
                    self._drop_sigmoid()
                self.has_ended = True
                return x
            case "Relu" | "Sigmoid" | "Tanh":
                chain.add(ACTIVATIONS[operator])
                return x
            case "LeakyRelu":
                chain.add(LeakyReLU(attributes.get("alpha", 0.01)))
                return x
            case "PRelu" if given[0].size == 1:
                chain.add(LeakyReLU(float(given[0].item())))
                return x
            case "MatMul" if place == 0:
                return chain.dense(x, given[0])
            case "Gemm" if place == 0 and not attributes.get("transA"):
                weight = given[0].T if attributes.get("transB") else given[0]
                bias = attributes.get("beta", 1) * given[1] if len(given) > 1 else 0
                return chain.dense(x, attributes.get("alpha", 1) * weight, bias)
            case "LinearClassifier":
                self.has_ended, biases = True, np.array(attributes["intercepts"])
                weight = np.reshape(attributes["coefficients"], (len(biases), -1)).T
                is_pair = len(biases) == 2 and attributes.get("post_transform") == b"LOGISTIC"
                return chain.dense(x, weight / (1 + is_pair), biases / (1 + is_pair))
            case "Add":
                return chain.affine(x, 1, given[0])
            case "Sub" if place and x.size == 1 and self._drop_sigmoid():
                self.has_ended = True  # scikit-learn's "no" is 1 − "yes"
                return x
            case "Sub":
                return chain.affine(x, -1, given[0]) if place else chain.affine(x, 1, -given[0])
            case "Mul":
                return chain.affine(x, given[0], 0)
            case "Div" if place == 0:
                return chain.affine(x, 1 / given[0].astype(float), 0)
            case "Scaler":
                scale = np.array(attributes["scale"])
                return chain.affine(x, scale, -scale * attributes["offset"])
            case "BatchNormalization":  # even if exported while training, it has its averages
                gamma, beta, mean, variance = (a.reshape(-1, *[1] * (x.ndim - 2)) for a in given)
                scale = gamma / np.sqrt(variance.astype(float) + attributes.get("epsilon", 1e-5))
                return chain.affine(x, scale, beta - scale * mean)
            case "Pad":
                return self._pad(attributes, x, others)
        return self._slide(operator, attributes, x, given)

    def _pad(self, attributes: Attributes, x: Array, others: list[Array | None]) -> Array:
        pads, value, *axes = *(others or [np.array(attributes["pads"])]), None
        is_zeros = attributes.get("mode", b"constant") == b"constant" and not np.any(value or 0)
        sides = np.reshape(np.asarray(pads), (2, -1))
        is_ours = np.array_equal(x, self.chain.layout) and sides.shape[1] == 4
        spatial = slice(2, 4) if is_ours else slice(1, 3)  # or else its channels are last
        if (
            not is_zeros
            or any(a is not None for a in axes)
            or sides.sum() != sides[:, spatial].sum()
        ):
            raise InputError("It has a Pad of something other than zeros round its maps.")
        self.padding = self.padding + sides[:, spatial].ravel()
        return x

    def _slide(self, operator: str, attributes: Attributes, x: Array, given: list[Array]) -> Array:
        """The operators that have a window."""
        chain, padding, self.padding = self.chain, self.padding, NO_PADDING
        match operator:
            case "Conv":
                if attributes.get("group", 1) != 1:
                    raise InputError(
                        "It has a grouped or depthwise Conv, which Digitlens cannot run."
                    )
                weight, bias, *_ = *given, np.zeros(len(given[0]))
                window = chain.window({**attributes, "kernel_shape": weight.shape[2:]}, padding)
                return chain.add_on_maps(
                    x, Convolution(len(weight), *window), weight=weight, bias=bias
                )
            case "MaxPool":
                return chain.add_on_maps(x, MaxPool(*chain.window(attributes, padding)))
            case "AveragePool":
                counts = bool(attributes.get("count_include_pad") or padding.any())
                window = chain.window(attributes, padding)
                if counts and window != chain.window({**attributes, "ceil_mode": 0}, padding):
                    if padding.any() or any(attributes.get("pads", ())):
                        raise InputError("It has an AveragePool with both padding and ceil_mode.")
                    counts = False
                return chain.add_on_maps(x, AveragePool(*window, counts))
            case "GlobalAveragePool" | "GlobalMaxPool" | "ReduceMean" | "ReduceMax":
                axes = axes_of(attributes, given[0] if given else None) or (2, 3)
                maps_first = np.moveaxis(x, sorted(a % x.ndim for a in axes), (2, 3))
                pool = (MaxPool if "Max" in operator else AveragePool)(chain.shape[-1], 1)
                pooled = chain.add_on_maps(maps_first, pool)
                kept = np.moveaxis(pooled, (2, 3), sorted(a % x.ndim for a in axes))
                return kept if attributes.get("keepdims", 1) else pooled.reshape(1, -1)
        raise _unknown(operator)

    def _note_labels(self, operator: str, attributes: Attributes, first: Array | None) -> None:
        listed = [value for name, value in attributes.items() if name.startswith("classlabels_")]
        if operator == "ArrayFeatureExtractor" and first is not None and self.has_ended:
            listed = [first.tolist()]
        for names in listed:
            self.labels = [
                each.decode() if isinstance(each, bytes) else str(each) for each in names
            ]

    def _drop_sigmoid(self) -> bool:
        """A final one keeps the order of the scores, and our softmax takes its place."""
        layers = self.chain.layers
        return bool(layers and layers[-1][0] == Sigmoid() and layers.pop())

    def finished(self) -> Network:
        if not self.has_ended:
            self._drop_sigmoid()
        if not any(layer.makes_neurons for layer, _ in self.chain.layers):
            raise InputError("It has no layer of neurons.")
        return self.chain.finished(self.latest)


def _unknown(operator: str) -> InputError:
    if operator.startswith(("Random", "Bernoulli")):
        return InputError(f"It uses {operator}, as in training. Export it after model.eval().")
    return InputError(f"It uses the operator {operator}, which Digitlens cannot run.")
