"""Whole networks: their passes, their stages, and what is read and explained from them."""

from dataclasses import replace

import numpy as np
import pytest

from model import explanation
from model.inputs import DRAWING, GARMENT, PHOTO
from model.layers import (
    AveragePool,
    Convolution,
    Dense,
    Flatten,
    LeakyReLU,
    MaxPool,
    ReLU,
    ScaleShift,
    Sigmoid,
    Tanh,
)
from model.loss import cross_entropy, entropy, softmax
from model.network import Network
from tests.engine.small import finite_differences, noise, random_model

EVERYTHING = [
    ScaleShift(),
    *(Convolution(2, 3, stride=2, padding=(1, 1)), ScaleShift(), Tanh()),
    MaxPool(),
    *(Convolution(3, 2), LeakyReLU(), ScaleShift(), ScaleShift()),
    *(AveragePool(3, 3), Flatten()),
    *(Dense(4), Sigmoid()),
    Dense(3),
]
MLP = [Flatten(), Dense(8), Tanh(), Dense(6), ReLU(), Dense(4)]


def test_backpropagation_through_every_layer_at_once():
    network = random_model(EVERYTHING, dtype=np.float64).network
    x, targets = np.random.default_rng(1).normal(size=(1, 28, 28, 2)), np.eye(3)[:, [0, 2]]
    steps = network.forward(x)
    gradient = network.gradient(steps, cross_entropy(steps[-1].output, targets)[1])
    wanted = finite_differences(
        lambda: cross_entropy(network.output(x), targets)[0], network.values
    )
    np.testing.assert_allclose(gradient, wanted, atol=1e-6)


def test_stages_and_names_are_as_a_learner_counts_them():
    network = Network(DRAWING.shape, EVERYTHING)
    assert [(each.name, each.shape) for each in network.stages] == [
        ("layer1", (2, 14, 14)),
        ("layer2", (2, 7, 7)),
        ("layer3", (3, 6, 6)),
        ("layer4", (3, 2, 2)),
        ("layer5", (4,)),
        ("output", (3,)),
    ]
    named = network.named_parameters()
    assert {"input.scale", "layer1.weight", "layer3.shift'", "output.bias"} <= set(named)
    assert sum(each.size for each in named.values()) == network.size


def test_multiplications_are_counted():
    network = Network((2, 6, 6), [Convolution(4, 3), MaxPool(), Flatten(), Dense(5)])
    assert network.multiplications == 64 * 18 + 16 * 4 + 16 + 16 * 5


def test_new_weights_suit_their_number_of_inputs():
    layers = [Convolution(40, 5), ScaleShift(), MaxPool(), Flatten(), Dense(20)]
    network = random_model(layers).network
    network.initialize(np.random.default_rng(0))
    named = network.named_parameters()
    assert named["layer1.weight"].var() == pytest.approx(0.5 / 25, rel=0.15)
    assert named["output.weight"].var() == pytest.approx(0.5 / (40 * 144), rel=0.15)
    assert (named["layer1.scale"] == 1).all() and not named["output.bias"].any()


def test_softmax_and_entropy_stay_finite():
    certain = softmax(np.array([1e4, 0, -1e4]))
    assert certain.tolist() == [1, 0, 0] and entropy(certain) == 0
    assert entropy(softmax(np.full(4, 5.0))) == pytest.approx(2)


@pytest.mark.parametrize(("kind", "given"), [(DRAWING, 184 / 255), (PHOTO, 1)])
def test_pixels_reach_the_network_scaled_and_can_be_had_back(kind, given):
    pictures = np.array([noise(kind, 0), noise(kind, 1)])
    pictures[1, 2, 3, 0] = 184
    x = kind.to_network(pictures)
    assert x[0, 2, 3, 1] == pytest.approx(given)
    np.testing.assert_array_equal(kind.from_network(x), pictures)


def test_many_pictures_get_the_answers_that_each_gets_alone():
    model, pictures = random_model(MLP), np.array([noise(seed=n) for n in range(70)])
    labels, confidences = zip(*model.answers(pictures), strict=True)
    readings = [model.read(each) for each in pictures]
    assert list(labels) == [each.label for each in readings]
    assert confidences == pytest.approx([each.probabilities.max() for each in readings], abs=1e-5)


@pytest.mark.parametrize("off", [{}, {0: [1]}, {0: [0], 2: [2], 4: [1, 3]}])
def test_explanations_add_up_through_curves_and_switched_off_neurons(off):
    reading = random_model(EVERYTHING[1:]).without(off).read(noise())
    assert reading.network.shapes[0] == DRAWING.shape
    for stage, units in off.items():
        silent = [unit for unit, each in enumerate(reading.activations(stage)) if not each.any()]
        assert silent == units
    evidence, biases = explanation.evidence(reading, 0, 1)
    assert evidence.sum() + biases == pytest.approx(reading.logits[0] - reading.logits[1], abs=1e-5)


def test_a_switched_off_output_leaves_the_vote_and_keeps_its_logit():
    model = random_model(MLP)
    before = model.read(noise())
    best = int(before.logits.argmax())
    after = model.without({2: [best]}).read(noise())
    np.testing.assert_array_equal(after.logits, before.logits)
    assert after.probabilities[best] == 0 and after.label != before.label
    assert np.delete(after.probabilities, best) == pytest.approx(
        softmax(np.delete(before.logits, best))
    )


def test_with_every_output_off_there_is_no_answer():
    model = random_model(MLP).without({2: range(4)})
    reading = model.read(noise())
    assert reading.label is None and not reading.probabilities.any() and reading.entropy == 0
    assert model.answers(noise()[None]) == [(None, 0)]


def test_only_a_model_of_drawn_digits_reads_digits():
    digits = replace(random_model(MLP), labels=tuple("0179"))
    assert digits.reads_digits and not random_model(MLP).reads_digits
    assert not replace(digits, kind=GARMENT).reads_digits
    assert replace(digits, labels=tuple("0123456789")).reads_digits


def test_only_a_drawing_can_be_blank():
    assert random_model(MLP).read(0 * noise()).label is None
    assert random_model(MLP, PHOTO).read(0 * noise(PHOTO)).label is not None


def test_the_strongest_inputs_and_paths_are_the_largest_products():
    reading = random_model(MLP).read(noise())
    weights = reading.network.named_parameters()

    def products(stage, unit):
        name = f"{reading.network.stages[stage].name}.weight"
        return reading.activations(stage - 1).ravel() * weights[name][:, unit]

    ranking = np.argsort(-abs(products(1, 2))).tolist()
    strongest = explanation.arithmetic(reading, (1, 2)).strongest
    assert [place for place, *_ in strongest] == ranking[:6]
    assert [x * w for _, x, w in strongest] == pytest.approx(products(1, 2)[ranking[:6]])
    wanted = {((0, unit), (1, 2)) for unit in ranking[:4]}
    wanted |= {((-1, abs(products(0, unit)).argmax()), (0, unit)) for unit in ranking[:4]}
    links = explanation.strongest_paths(reading, (1, 2))
    assert {link[:2] for link in links} == wanted and len(links) == 8
    assert all(value == pytest.approx(products(*to)[at]) for (_, at), to, value in links)
    assert not explanation.strongest_paths(random_model(MLP).read(0 * noise()), (0, 0))


def test_a_patch_follows_strides_and_padding():
    network = Network(DRAWING.shape, EVERYTHING)
    assert explanation.visible_patch(network, (0, 0)) == (-1, -1, 3)
    assert explanation.visible_patch(network, (2, 36 + 6 + 2)) == (3, 7, 9)


def test_first_layer_weights_are_pictures():
    model = random_model(MLP, PHOTO)
    pictures = explanation.first_layer_weights(model, 2)
    assert pictures.shape == (2, 3, 32, 32)
    np.testing.assert_array_equal(pictures[1].ravel(), model.network.parameters[1]["weight"][:, 1])
    assert explanation.first_layer_weights(random_model(EVERYTHING)).shape == (2, 1, 3, 3)
    assert explanation.first_layer_weights(random_model([MaxPool(), *MLP])) is None
