"""Each way to write a network in ONNX gives the numbers that ONNX Runtime gives."""

import numpy as np
import onnx
import pytest

from app.importing import open_file, read_onnx
from model.data.sets import CIFAR10, FASHION_MNIST, MNIST
from model.errors import InputError
from model.layers.activations import sigmoid
from model.loss import log_softmax, softmax
from model.onnx.exporting import to_onnx
from model.onnx.scalings import SCALINGS
from tests.own.making import EXPORTED, aside, by_onnx_runtime, graph, op, samples

rng = np.random.default_rng(0)
FLAT, ROWS, MAPS, LAST = ["N", 784], ["N", 28, 28], ["N", 1, 28, 28], ["N", 28, 28, 1]
RELU, FLATTEN = op("Relu"), op("Flatten")


def w(*shape):
    return rng.normal(0, np.prod(shape) ** -0.4, shape)


def dense(inputs, neurons=10):
    return op("Gemm", w(neurons, inputs), w(neurons), transB=1)


def conv(size=3, channels=1, **attributes):
    return op("Conv", w(2, channels, size, size), w(2), **attributes)


def pool(operator, size, stride, **attributes):
    return op(operator, kernel_shape=[size] * 2, strides=[stride] * 2, **attributes)


def norm(count):
    return op("BatchNormalization", w(count), w(count), w(count), 0.5 + w(count) ** 2)


def maps(*steps, side, **options):
    return graph(MAPS, *steps, FLATTEN, dense(2 * side**2), **options)


NETWORKS = {
    "Gemm's factors": graph(FLAT, op("Gemm", w(784, 10), w(10), alpha=0.5, beta=2.0)),
    "MatMul": graph(FLAT, op("MatMul", w(784, 9)), op("Tanh"), op("MatMul", w(9, 10))),
    "MatMul and Add": graph(FLAT, op("MatMul", w(784, 10)), op("Add", w(10), ...), opset=10),
    "two dense layers": graph(ROWS, FLATTEN, dense(784, 9), op("Identity"), dense(9), opset=20),
    "Dropout": graph(FLAT, dense(784, 9), op("LeakyRelu", alpha=0.2), op("Dropout"), dense(9)),
    "PRelu": graph(FLAT, dense(784, 9), op("PRelu", [0.25]), dense(9)),
    "a hidden sigmoid": graph(FLAT, dense(784, 9), op("Sigmoid"), norm(9), dense(9), RELU),
    "a fixed batch": graph([64, 1, 28, 28], op("Reshape", [64, 784]), dense(784)),
    "one channel picked": graph(MAPS, op("Gather", 0, axis=1), FLATTEN, dense(784)),
    "Shape and Concat": graph(
        MAPS, conv(), op("Shape"), op("Gather", 0), op("Unsqueeze", axes=[0]),
        op("Concat", [-1], axis=0), op("Reshape", "0", ...), dense(2 * 26**2), opset=11,
    ),
    "scaled inside": graph(
        FLAT, op("Sub", 0.13), op("Div", 0.3), op("Reshape", [-1, 1, 28, 28]),
        conv(pads=[1] * 4), FLATTEN, dense(2 * 784),
    ),
    "channels last": graph(
        LAST, op("Transpose", perm=[0, 3, 1, 2]), conv(), RELU,
        op("Transpose", perm=[0, 2, 3, 1]), op("Reshape", [-1, 2 * 26**2]), dense(2 * 26**2),
    ),
    "stride": maps(conv(5, strides=[2, 2], pads=[2] * 4), RELU, side=14),
    "uneven padding": maps(conv(4, strides=[3, 3], auto_pad="SAME_UPPER"), side=10),
    "Pad": maps(op("Pad", [0, 0, 2, 2] * 2), conv(5), op("Add", w(2, 1, 1)), side=28),
    "odd sides": maps(conv(2), pool("MaxPool", 2, 2), RELU, side=13),
    "ceil_mode": maps(conv(2), pool("MaxPool", 2, 2, ceil_mode=1), side=14),
    "AveragePool": maps(conv(), pool("AveragePool", 3, 3), side=8, opset=10),
    "padded average": maps(conv(), pool("AveragePool", 3, 2, pads=[1] * 4), side=13),
    "counted padding": maps(
        conv(), pool("AveragePool", 3, 2, pads=[1] * 4, count_include_pad=1), side=13
    ),
    "norm after ReLU": maps(conv(), RELU, norm(2), conv(3, 2, pads=[1] * 4), side=26),
    "global average": maps(conv(), RELU, op("GlobalAveragePool"), side=1),
    "global maximum": graph(MAPS, conv(), op("GlobalMaxPool"), op("Squeeze", [2, 3]), dense(2)),
    "no dense layer": graph(
        MAPS, op("Conv", w(10, 1, 5, 5)), RELU, op("ReduceMean", [2, 3], keepdims=0), opset=18
    ),
    "colour": graph(["N", 3, 32, 32], conv(5, 3, strides=[3, 3]), FLATTEN, dense(200)),
    "colour last": graph(["N", 32, 32, 3], FLATTEN, dense(3072)),
}  # fmt: skip


def imported(model, **choices):
    return read_onnx(model.SerializeToString(), None, **choices)


def both(theirs, ours, data):
    pictures = samples(data).pictures[:8]
    x = (pictures / 255 - ours.recipe["mean"]) / ours.recipe["deviation"]
    is_last = theirs.graph.input[0].type.tensor_type.shape.dim[-1].dim_value == 3
    return by_onnx_runtime(theirs, x if is_last else np.moveaxis(x, 3, 1)).T, ours.logits(pictures)


@pytest.mark.parametrize("name", NETWORKS)
def test_a_network_agrees_with_onnx_runtime_and_survives_export(name):
    data = CIFAR10 if "colour" in name else MNIST
    model = imported(NETWORKS[name], scaling=SCALINGS["-1-1"], kind=data.kind)
    expected, logits = both(NETWORKS[name], model, data)
    np.testing.assert_allclose(logits, expected, atol=1e-4)
    pixels = np.moveaxis(samples(data).pictures[:8], 3, 1)
    again = by_onnx_runtime(onnx.load_model_from_string(to_onnx(model)), pixels)
    np.testing.assert_allclose(again.T, softmax(expected), atol=1e-4)


@pytest.mark.parametrize(
    ("ending", "of_logits"),
    [
        (["Softmax"], softmax),
        (["LogSoftmax"], log_softmax),
        (["LogSoftmax", "Exp"], softmax),
        (["Sigmoid"], sigmoid),
    ],
)
def test_the_logits_are_what_comes_before_the_ending(ending, of_logits):
    theirs = graph(FLAT, dense(784), *map(op, ending))
    expected, logits = both(theirs, imported(theirs), MNIST)
    np.testing.assert_allclose(of_logits(logits), expected, atol=1e-4)


def test_a_single_sigmoid_is_two_classes():
    theirs = graph(
        FLAT, dense(784, 1), op("Sigmoid"), op("Sub", 1.0, ...), op("Concat", "1", axis=1)
    )
    expected, logits = both(theirs, imported(theirs), MNIST)
    np.testing.assert_allclose(softmax(logits), expected, atol=1e-4)


@pytest.mark.parametrize(
    ("name", "data", "scaling", "of_logits"),
    [
        ("pytorch-old", MNIST, "-1-1", np.asarray),
        ("pytorch-new", MNIST, "mnist", log_softmax),
        ("keras", MNIST, "0-1", softmax),
        ("keras-clothes", FASHION_MNIST, "0-1", softmax),
        ("scikit-learn", MNIST, "0-1", softmax),
    ],
)
def test_real_exports(name, data, scaling, of_logits):
    model = open_file(EXPORTED / f"{name}.onnx")
    assert model.kind is data.kind and SCALINGS[scaling].words in model.note
    assert model.labels == (("3", "8") if name == "scikit-learn" else data.classes)
    expected, logits = both(onnx.load(EXPORTED / f"{name}.onnx"), model, data)
    np.testing.assert_allclose(of_logits(logits), expected, atol=1e-4)


REFUSED = {
    "operator Elu": graph(FLAT, dense(784), op("Elu")),
    "branches at Add": graph(FLAT, dense(784), dense(10), op("Add", "0")),
    "Gemm after its softmax": graph(FLAT, dense(784), op("Softmax"), dense(10)),
    "model.eval": graph(FLAT, dense(784), op("RandomUniformLike")),
    "operator Cast": graph(FLAT, op("Cast", to=onnx.TensorProto.INT32), dense(784)),
    "dilated": maps(conv(dilations=[2, 2]), side=24),
    "depthwise": maps(conv(), conv(group=2), side=24),
    "not square": maps(conv(strides=[1, 2]), side=26),
    "1 × 3 × 224 × 224": graph([1, 3, 224, 224], conv(3, 3)),
    "damaged": graph(FLAT, op("Gemm", "missing")),
    "diverged": graph(FLAT, op("MatMul", w(784, 10) * np.nan)),
    "padding of more": maps(conv(pads=[10**5] * 4, strides=[10**6] * 2), side=1),
    "too much arithmetic": graph(FLAT, dense(784), *[aside("Expand", 1.0, [10**7])] * 9),
}


@pytest.mark.parametrize("reason", REFUSED)
def test_what_cannot_be_run_is_named_in_one_line(reason):
    with pytest.raises(InputError, match=reason) as refusal:
        imported(REFUSED[reason])
    assert "\n" not in str(refusal.value)


def test_a_damaged_file_is_refused_or_read():
    content, chance = (EXPORTED / "keras-clothes.onnx").read_bytes(), np.random.default_rng(1)
    refused = 0
    for place in chance.integers(1500, size=60):
        damaged = content[:place] + chance.bytes(1) + content[place + 1 :]
        try:
            read_onnx(damaged, None, scaling=SCALINGS["0-1"], labels=["a"])
        except InputError as error:
            refused += "names were given" not in str(error)
    assert refused > 10
