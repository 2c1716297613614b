"""A model as ONNX, for other runtimes. Needs the `onnx` extra."""

import json
from dataclasses import asdict

import numpy as np
import onnx
from onnx import helper, numpy_helper

from model.classifier import Model
from model.errors import InputError

OPSET = 17

# Each kind of layer as an ONNX operator with its attributes. Its parameters become further inputs.
OPERATORS: dict[str, tuple[str, dict[str, list[int]]]] = {
    "convolution": ("Conv", {}),
    "dense": ("Gemm", {}),
    "flatten": ("Flatten", {}),
    "max_pool": ("MaxPool", {"kernel_shape": [2, 2], "strides": [2, 2]}),
    "relu": ("Relu", {}),
}


def to_onnx(model: Model) -> bytes:
    constants = {"centre": np.float32(model.kind.centre), "spread": np.float32(model.kind.spread)}
    arrays = {name: np.asarray(value) for name, value in constants.items()}
    nodes = [
        helper.make_node("Sub", ["pixels", "centre"], ["centred"]),
        helper.make_node("Div", ["centred", "spread"], ["x0"]),
    ]
    for position, layer in enumerate(model.network.layers):
        if layer.kind not in OPERATORS:
            raise InputError(f"A {layer.kind} layer {asdict(layer)} cannot be written as ONNX.")
        operator, attributes = OPERATORS[layer.kind]
        own = {f"{name}{position}": a for name, a in model.network.parameters[position].items()}
        arrays |= own
        node = helper.make_node(operator, [f"x{position}", *own], [f"x{position + 1}"])
        node.attribute.extend(helper.make_attribute(*each) for each in attributes.items())
        nodes.append(node)
    nodes.append(helper.make_node("Softmax", nodes[-1].output, ["probabilities"], axis=1))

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
    helper.set_model_props(exported, {"labels": json.dumps(model.labels)})
    onnx.checker.check_model(exported)
    return bytes(exported.SerializeToString())
