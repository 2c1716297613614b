from dataclasses import replace

import numpy as np
import pytest

from app.shipped import open_model
from model.data.sets import CIFAR10, FASHION_MNIST, MNIST, SAMPLES
from model.evaluation import evaluate
from model.training.distortion import distort
from model.training.material import divide
from model.training.optimizers import AdamW, GradientDescent, one_cycle
from model.training.recipes import Recipe
from model.training.trainer import DivergedError, Trainer

DIGITS = MNIST.load(SAMPLES, "train")
MLP = Recipe("mnist", hidden=(32,), epochs=5, per_class=300, distortion=0.5, held_out=0.1)
CONVOLUTIONAL = replace(MLP, filters=(6, 8), epochs=4)


def trained(recipe, threads=None):
    training, held_out = divide(recipe, DIGITS)
    trainer = Trainer(recipe, training)
    assert len(list(trainer.steps(threads))) == trainer.total_steps
    return trainer.model, held_out


@pytest.mark.parametrize(
    "recipe", [MLP, CONVOLUTIONAL, replace(MLP, optimizer="sgd", rate=0.3, weight_decay=0)]
)
def test_it_learns(recipe):
    assert evaluate(*trained(replace(recipe, batch_size=32))).accuracy > 0.87


def test_a_teacher_takes_the_place_of_the_labels():
    training, held_out = divide(MLP, DIGITS)
    unlabelled = replace(training, labels=np.zeros_like(training.labels))
    trainer = Trainer(replace(MLP, batch_size=32, temperature=2), unlabelled, open_model("digits"))
    list(trainer.steps())
    assert evaluate(trainer.model, held_out).accuracy > 0.85


@pytest.mark.parametrize("recipe", [MLP, CONVOLUTIONAL])
def test_the_seed_alone_decides_the_weights(recipe):
    recipe = replace(recipe, epochs=1, batch_size=200)
    first = trained(recipe, threads=1)[0].network.values
    np.testing.assert_array_equal(trained(recipe, threads=4)[0].network.values, first)
    assert not np.array_equal(trained(replace(recipe, seed=1))[0].network.values, first)


@pytest.mark.parametrize("optimizer", ["adamw", "sgd"])
@pytest.mark.parametrize("rate", [1e3, 1e30])
def test_divergence_stops_with_advice(optimizer, rate):
    with pytest.raises(DivergedError, match=r"Try 0\.01"):
        trained(replace(MLP, optimizer=optimizer, rate=rate))


def test_adamw_is_the_textbook_rule():
    rng = np.random.default_rng(0)
    values = rng.normal(size=20)
    expected, mean, square = values.copy(), 0, 0
    optimizer = AdamW(values, 0.01, 0.1, steps=200)
    for step in range(1, 201):
        gradient, rate = rng.normal(size=20), 0.01 * one_cycle(step / 201)
        mean, square = 0.9 * mean + 0.1 * gradient, 0.999 * square + 0.001 * gradient**2
        change = mean / (1 - 0.9**step) / (np.sqrt(square / (1 - 0.999**step)) + 1e-8)
        expected -= rate * (change + 0.1 * expected)
        optimizer.step(gradient)
    np.testing.assert_allclose(values, expected)


def test_adamw_leaves_no_denormal_numbers():
    optimizer = AdamW(np.ones(4, np.float32), 0.01, 0.1, steps=2000)
    for step in range(2000):
        optimizer.step(np.full(4, step == 0, np.float32))
        assert not 0 < optimizer.slopes[0] < np.finfo(np.float32).tiny


def test_gradient_descent_is_plain():
    values = np.array([1.0, 2.0])
    GradientDescent(values, 0.1, 0, steps=1).step(np.array([1.0, -2.0]))
    assert values.tolist() == [0.9, 2.2]


@pytest.mark.parametrize("data_set", [MNIST, FASHION_MNIST, CIFAR10], ids=lambda each: each.name)
def test_distortion_changes_a_copy_a_little(data_set):
    pictures = data_set.load(SAMPLES, "test").pictures[:20]
    pictures.flags.writeable = False
    changed = distort(pictures, data_set.kind, 1, np.random.default_rng(0))
    assert changed.shape == pictures.shape and not np.array_equal(changed, pictures)
    assert changed.mean() == pytest.approx(pictures.mean(), rel=0.15)


def test_held_out_pictures_are_never_trained_on():
    training, held_out = divide(replace(MLP, classes=("7", "1"), per_class=50), DIGITS)
    assert training.classes == held_out.classes == ("7", "1")
    assert np.bincount(training.labels).tolist() == [50, 50]
    assert not {p.tobytes() for p in training.pictures} & {p.tobytes() for p in held_out.pictures}
