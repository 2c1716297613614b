"""A model as ONNX, for other runtimes."""

import json
from typing import Any

import numpy as np
import onnx
from onnx import helper, numpy_helper

from model.arrays import Floats, Shape
from model.classifier import Model
from model.layers import AveragePool, Layer, LeakyReLU, Parameters, ScaleShift, Silence

OPSET = 17
OPERATORS = {
    "average_pool": "AveragePool",
    "convolution": "Conv",
    "dense": "Gemm",
    "flatten": "Flatten",
    "leaky_relu": "LeakyRelu",
    "max_pool": "MaxPool",
    "relu": "Relu",
    "sigmoid": "Sigmoid",
    "tanh": "Tanh",
}

Node = tuple[str, list[Floats], dict[str, Any]]  # operator, further inputs and attributes


def _nodes(layer: Layer, parameters: Parameters, shape: Shape) -> list[Node]:
    per_unit = (-1, 1, 1)[: len(shape)]
    if isinstance(layer, ScaleShift):
        scale, shift = (parameters[name].reshape(per_unit) for name in ("scale", "shift"))
        return [("Mul", [scale], {}), ("Add", [shift], {})]
    if isinstance(layer, Silence):
        is_on = ~np.isin(np.arange(shape[0]), layer.units)
        return [("Mul", [is_on.astype(np.float32).reshape(per_unit)], {})]
    attributes: dict[str, Any] = {}
    if layer.window:
        size, stride, (before, after) = layer.window
        pads = [before, before, after, after]
        attributes = {"kernel_shape": [size] * 2, "strides": [stride] * 2, "pads": pads}
    if isinstance(layer, AveragePool):
        attributes["count_include_pad"] = int(layer.counts_padding)
    if isinstance(layer, LeakyReLU):
        attributes["alpha"] = float(layer.leak)
    return [(OPERATORS[layer.kind], list(parameters.values()), attributes)]


def to_onnx(model: Model) -> bytes:
    network = model.network
    chain: list[Node] = [
        ("Sub", [np.array(model.kind.centre, np.float32)], {}),
        ("Div", [np.array(model.kind.spread, np.float32)], {}),
    ]
    for layer, parameters, shape in zip(
        network.layers, network.parameters, network.shapes, strict=False
    ):
        chain += _nodes(layer, parameters, shape)
    chain.append(("Softmax", [], {"axis": 1}))

    flows = ["pixels", *(f"x{number}" for number in range(1, len(chain))), "probabilities"]
    nodes = []
    arrays: Parameters = {}
    for number, (operator, inputs, attributes) in enumerate(chain):
        own = {f"{operator}{number}.{place}": array for place, array in enumerate(inputs)}
        arrays |= own
        nodes.append(
            helper.make_node(operator, [flows[number], *own], [flows[number + 1]], **attributes)
        )

    def batch_of(name: str, *shape: int) -> onnx.ValueInfoProto:
        return helper.make_tensor_value_info(name, onnx.TensorProto.FLOAT, ["N", *shape])

    graph = helper.make_graph(
        nodes,
        "digitlens",
        [batch_of("pixels", *model.kind.shape)],
        [batch_of("probabilities", len(model.labels))],
        [numpy_helper.from_array(array, name) for name, array in arrays.items()],
    )
    exported = helper.make_model_gen_version(graph, opset_imports=[helper.make_opsetid("", OPSET)])
    helper.set_model_props(
        exported, {"labels": json.dumps(model.labels), "digitlens": model.kind.name}
    )
    onnx.checker.check_model(exported)
    return bytes(exported.SerializeToString())
