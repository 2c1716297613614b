"""An ONNX file's constants, and the operators that only rearrange a tensor."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import helper, numpy_helper

from model.errors import InputError

Array = NDArray[Any]
Attributes = dict[str, Any]
DataFile = Callable[[str], bytes]  # the content of a file beside the model, by its name

MOST_FOLDED = 20_000_000  # values in a constant that is worked out from others


def array_of(tensor: onnx.TensorProto, data_file: DataFile) -> Array:
    """ONNX lets a tensor name any path to read. Here only `data_file` decides what is opened."""
    if tensor.data_location != onnx.TensorProto.EXTERNAL:
        return numpy_helper.to_array(tensor)
    where = {entry.key: entry.value for entry in tensor.external_data}
    content, start = data_file(where["location"]), int(where.get("offset", 0))
    dtype, count = helper.tensor_dtype_to_np_dtype(tensor.data_type), math.prod(tensor.dims)
    if start + count * dtype.itemsize > len(content):
        raise InputError(f"Its data file {where['location']} is cut off, or is another model's.")
    return np.frombuffer(content, dtype, count, start).reshape(tuple(tensor.dims))


def attributes_of(node: onnx.NodeProto) -> Attributes:
    return {each.name: helper.get_attribute_value(each) for each in node.attribute}


def axes_of(attributes: Attributes, given: Array | None) -> tuple[int, ...] | None:
    """An attribute in older opsets, and an input in newer ones."""
    axes = attributes.get("axes", given)
    return None if axes is None else tuple(int(axis) for axis in np.ravel(axes))


def _reshaped(attributes: Attributes, x: Array, shape: Array) -> Array:
    return x.reshape([int(size) or x.shape[axis] for axis, size in enumerate(shape)])


def _sliced(
    attributes: Attributes, x: Array, starts: Array, ends: Array, *more: Array | None
) -> Array:
    axes, steps, *_ = *more, None, None
    cuts = [slice(None)] * x.ndim
    for n, (start, end) in enumerate(zip(starts.tolist(), ends.tolist(), strict=True)):
        cuts[n if axes is None else axes[n]] = slice(
            start, end, None if steps is None else steps[n]
        )
    return x[tuple(cuts)]


def _small(*shape: int) -> tuple[int, ...]:
    if math.prod(shape) > MOST_FOLDED:
        raise ValueError("a constant is too large")
    return shape


def _elementwise(operation: np.ufunc) -> Callable[..., Array]:
    def apply(attributes: Attributes, *arrays: Array) -> Array:
        _small(*np.broadcast_shapes(*(each.shape for each in arrays)))
        return np.asarray(operation(*arrays)).astype(arrays[0].dtype)

    return apply


def _gathered(attributes: Attributes, x: Array, indices: Array) -> Array:
    _small(x.size, indices.size)
    return np.asarray(np.take(x, indices, attributes.get("axis", 0)))


def _joined(attributes: Attributes, *arrays: Array) -> Array:
    _small(sum(each.size for each in arrays))
    return np.concatenate(arrays, attributes["axis"])


def _filled(attributes: Attributes, shape: Array) -> Array:
    value = attributes.get("value")
    fill = array_of(value, lambda name: b"").ravel()[0] if value else np.float32(0)
    return np.full(_small(*shape.tolist()), fill)


# Each takes a node's attributes and then its inputs. These also serve for the picture's own way.
REARRANGEMENTS: dict[str, Callable[..., Array]] = {
    "Identity": lambda a, x: x,
    "Dropout": lambda a, x, *_: x,
    "Flatten": lambda a, x: x.reshape(math.prod(x.shape[: a.get("axis", 1)]), -1),
    "Reshape": _reshaped,
    "Squeeze": lambda a, x, axes=None: np.squeeze(x, axes_of(a, axes)),
    "Unsqueeze": lambda a, x, axes=None: np.expand_dims(x, axes_of(a, axes) or ()),
    "Transpose": lambda a, x: x.transpose(a.get("perm")),
}
# Exporters work shapes and paddings out with these.
ON_CONSTANTS: dict[str, Callable[..., Array]] = REARRANGEMENTS | {
    "Cast": lambda a, x: x.astype(helper.tensor_dtype_to_np_dtype(a["to"])),
    "CastLike": lambda a, x, like: x.astype(like.dtype),
    "Concat": _joined,
    "ConstantOfShape": _filled,
    "Expand": lambda a, x, shape: np.broadcast_to(
        x, _small(*np.broadcast_shapes(x.shape, tuple(shape)))
    ),
    "Gather": _gathered,
    "ReduceProd": lambda a, x, axes=None: np.prod(x, keepdims=bool(a.get("keepdims", 1))),
    "Shape": lambda a, x: np.array(x.shape[a.get("start", 0) : a.get("end")], np.int64),
    "Slice": _sliced,
    "Add": _elementwise(np.add),
    "Sub": _elementwise(np.subtract),
    "Mul": _elementwise(np.multiply),
    "Div": _elementwise(np.divide),
    "Mod": _elementwise(np.mod),
    "Sqrt": _elementwise(np.sqrt),
    "Reciprocal": _elementwise(np.reciprocal),
}
