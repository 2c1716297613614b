"""The training loop, which the command line and the Train page share."""

import math
import os
from collections.abc import Generator
from concurrent.futures import Executor, ThreadPoolExecutor
from dataclasses import asdict

import numpy as np
from threadpoolctl import threadpool_limits

from model.arrays import Floats, cuts, keep_freed_memory
from model.classifier import Model
from model.data.labelled import Labelled
from model.errors import InputError
from model.layers import MaxPool, ReLU
from model.loss import cross_entropy
from model.network import Network
from model.training.batches import batches
from model.training.optimizers import OPTIMIZERS, InHalves, Optimizer
from model.training.recipes import Recipe

# A convolutional batch is cut into parts that threads share. Their size depends on the batch
# alone, so that the weights do not depend on how many cores there are.
LARGEST_PART = 64
HOPELESS_LOSS = 1000  # guessing scores about 2


class DivergedError(InputError):
    """The steps were so large that the weights ran away."""


class Trainer:
    def __init__(self, recipe: Recipe, data: Labelled, teacher: Model | None = None) -> None:
        if teacher and (teacher.labels, teacher.kind) != (data.classes, data.kind):
            raise InputError("The teacher must have the same classes and kind of picture.")
        self.recipe, self.data, self.teacher = recipe, data, teacher
        self.rng = np.random.default_rng(recipe.seed)
        network = Network(data.kind.shape, recipe.layers(len(data.classes)))
        network.randomise(self.rng)
        self.model = Model(network, data.classes, data.kind, asdict(recipe))
        self.network = _pooling_first(network)
        self.steps_per_epoch = math.ceil(len(data) / recipe.batch_size)
        self.total_steps = recipe.epochs * self.steps_per_epoch

    def steps(self, threads: int | None = None) -> Generator[float]:
        """Trains `self.model` in place, and yields each batch's mean loss."""
        recipe = self.recipe
        keep_freed_memory()
        # Our own threads, unlike those of BLAS, also share the work between the matrix products.
        with (
            threadpool_limits(1),
            ThreadPoolExecutor(threads or os.cpu_count()) as preparers,
            ThreadPoolExecutor(threads or os.cpu_count()) as helpers,
        ):
            values = self.network.values
            optimizer = (
                InHalves(values, self._optimizer, helpers)
                if recipe.filters
                else self._optimizer(values)
            )
            for x, targets in batches(recipe, self.data, self.teacher, self.rng, preparers):
                loss, gradient = self._mean_gradient(x, targets, helpers)
                if not loss < HOPELESS_LOSS:
                    raise DivergedError(
                        f"Training diverged: a learning rate of {recipe.rate:g} makes the steps "
                        f"too large. Try {min(recipe.rate / 10, 0.01):g}."
                    )
                optimizer.step(gradient)
                yield loss

    def _optimizer(self, values: Floats) -> Optimizer:
        recipe = self.recipe
        return OPTIMIZERS[recipe.optimizer](
            values, recipe.rate, recipe.weight_decay, self.total_steps
        )

    def _mean_gradient(self, x: Floats, targets: Floats, helpers: Executor) -> tuple[float, Floats]:
        count = x.shape[-1]
        if not self.recipe.filters:
            return self._share(x, targets, count)
        size = min(LARGEST_PART, math.ceil(count / 2))
        parts = cuts(count, size)

        def share(part: slice) -> tuple[float, Floats]:
            return self._share(x[..., part], targets[:, part], count)

        # Of two parts this thread does one itself, which saves waking another.
        others = helpers.map(share, parts[1:] if len(parts) <= 2 else parts)
        loss, gradient = share(parts[0]) if len(parts) <= 2 else next(others)
        for other_loss, other_gradient in others:
            loss += other_loss
            gradient += other_gradient
        return loss, gradient

    @np.errstate(all="ignore")  # an overflow shows in the loss, and is reported from there
    def _share(self, x: Floats, targets: Floats, count: int) -> tuple[float, Floats]:
        """One part's share of the mean loss of `count` pictures, and of its gradient."""
        steps = self.network.forward(x)
        loss, dy = cross_entropy(steps[-1].output / self.recipe.temperature, targets)
        return loss / count, self.network.gradient(steps, dy / count)


def _pooling_first(network: Network) -> Network:
    """A twin with the same weights and answers, whose ReLUs have a quarter of the work to do."""
    layers = list(network.layers)
    for position in range(len(layers) - 1):
        if layers[position : position + 2] == [ReLU(), MaxPool()]:
            layers[position : position + 2] = [MaxPool(), ReLU()]
    return Network(network.shapes[0], layers, network.values)
