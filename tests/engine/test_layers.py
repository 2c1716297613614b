"""The contract that every layer keeps."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.signal import correlate

from model import weights_file
from model.classifier import Model
from model.inputs import DRAWING
from model.layers import LAYERS, Convolution, Dense, Flatten, MaxPool, ReLU, Silence
from model.loss import cross_entropy, entropy, softmax
from model.network import Network

# One of each kind of layer, and an input shape for it.
EXAMPLES = {
    "convolution": (Convolution(4, 3), (2, 7, 6)),
    "dense": (Dense(4), (5,)),
    "flatten": (Flatten(), (2, 3, 4)),
    "max_pool": (MaxPool(), (2, 4, 6)),
    "relu": (ReLU(), (2, 3, 4)),
    "silence": (Silence((1,)), (3, 2, 2)),
}
every_layer = pytest.mark.parametrize("kind", LAYERS)


def example(kind, batch=3):
    layer, shape = EXAMPLES[kind]
    rng = np.random.default_rng(0)
    parameters = {name: rng.normal(size=s) for name, s in layer.parameter_shapes(shape).items()}
    dy = rng.normal(size=(*layer.output_shape(shape), batch))
    return layer, rng.normal(size=(*shape, batch)), parameters, dy


def gradients_of(step, parameters, dy):
    gradients = {name: np.full_like(array, np.nan) for name, array in parameters.items()}
    if step.parameter_gradients:
        step.parameter_gradients(dy, gradients)
    return gradients


def finite_differences(loss, array):
    slopes = np.empty_like(array)
    for index in np.ndindex(array.shape):
        value = array[index]
        array[index] = value + 1e-6
        above = loss()
        array[index] = value - 1e-6
        slopes[index] = (above - loss()) / 2e-6
        array[index] = value
    return slopes


@every_layer
def test_gradients_match_finite_differences(kind):
    layer, x, parameters, dy = example(kind)

    def loss():
        return (layer.forward(x, parameters).output * dy).sum()

    step = layer.forward(x, parameters)
    assert step.output.shape == dy.shape
    np.testing.assert_allclose(step.input_gradient(dy), finite_differences(loss, x), atol=1e-6)
    for name, gradient in gradients_of(step, parameters, dy).items():
        np.testing.assert_allclose(gradient, finite_differences(loss, parameters[name]), atol=1e-6)


@every_layer
def test_pictures_in_a_batch_are_independent(kind):
    layer, x, parameters, dy = example(kind)
    together = layer.forward(x, parameters)
    for one in (slice(i, i + 1) for i in range(3)):
        alone = layer.forward(x[..., one], parameters)
        np.testing.assert_allclose(alone.output, together.output[..., one])
        np.testing.assert_allclose(
            alone.input_gradient(dy[..., one]), together.input_gradient(dy)[..., one]
        )


@every_layer
def test_nothing_given_is_changed_and_nothing_is_kept(kind):
    layer, x, parameters, dy = example(kind)
    for array in (x, dy, *parameters.values()):
        array.flags.writeable = False
    step = layer.forward(x, parameters)
    output, dx = step.output.copy(), step.input_gradient(dy)
    gradients_of(step, parameters, dy)
    layer.forward(-x, parameters)
    np.testing.assert_array_equal(step.output, output)
    np.testing.assert_array_equal(step.input_gradient(dy), dx)


@every_layer
def test_float32_stays_float32(kind):
    layer, x, parameters, dy = example(kind)
    step = layer.forward(np.float32(x), {name: np.float32(a) for name, a in parameters.items()})
    assert step.output.dtype == step.input_gradient(np.float32(dy)).dtype == np.float32


@every_layer
def test_survives_saving_and_loading(kind, tmp_path):
    layer, shape = EXAMPLES[kind]
    before = [Flatten()] if len(shape) == 1 else [Convolution(3, 5)]
    network = Network(DRAWING.shape, [*before, layer, Flatten(), Dense(2)])
    network.randomise(np.random.default_rng(0))
    weights_file.save(Model(network, ("a", "b"), DRAWING), tmp_path / "model")
    loaded = weights_file.load(tmp_path / "model").network
    assert loaded.layers == network.layers
    np.testing.assert_array_equal(loaded.values, network.values)


@given(st.integers(1, 3), st.integers(1, 5), st.integers(0, 4), st.integers(0, 4))
def test_convolution_is_scipys_correlation(maps, size, taller, wider):
    rng = np.random.default_rng(0)
    x = rng.normal(size=(maps, size + taller, size + wider, 1))
    weight, bias = rng.normal(size=(2, maps, size, size)), rng.normal(size=2)
    y = Convolution(2, size).forward(x, {"weight": weight, "bias": bias}).output
    for f in range(2):
        np.testing.assert_allclose(
            y[f, ..., 0], correlate(x[..., 0], weight[f], "valid")[0] + bias[f]
        )


def test_a_tie_in_pooling_passes_the_gradient_once():
    step = MaxPool().forward(np.ones((1, 2, 2, 1)), {})
    assert step.input_gradient(np.ones((1, 1, 1, 1))).ravel().tolist() == [1, 0, 0, 0]


def test_backpropagation_through_a_whole_network():
    rng = np.random.default_rng(1)
    layers = [
        Convolution(2, 3),
        ReLU(),
        MaxPool(),
        Convolution(3, 2),
        Flatten(),
        Dense(4),
        ReLU(),
        Dense(3),
    ]
    network = Network((2, 8, 8), layers, rng.normal(0, 0.4, Network((2, 8, 8), layers).size))
    x, targets = rng.normal(size=(2, 8, 8, 2)), np.eye(3)[:, [0, 2]]
    steps = network.forward(x)
    gradient = network.gradient(steps, cross_entropy(steps[-1].output, targets)[1])
    slopes = finite_differences(
        lambda: cross_entropy(network.forward(x)[-1].output, targets)[0], network.values
    )
    np.testing.assert_allclose(gradient, slopes, atol=1e-6)


def test_softmax_and_entropy_stay_finite():
    assert softmax(np.array([1e4, 0, -1e4])).tolist() == [1, 0, 0]
    assert entropy(np.array([1e4, 0, -1e4])) == 0
    assert entropy(np.array([5.0, 5.0])) == pytest.approx(1)
