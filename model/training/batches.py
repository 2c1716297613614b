"""Shuffles, distorts and labels the training pictures, a little ahead of their being needed."""

from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, Future
from functools import partial
from typing import TypeVar

import numpy as np

from model.arrays import Bytes, Floats, Indices, cuts
from model.classifier import Model
from model.data.labelled import Labelled
from model.loss import softmax
from model.training.distortion import distort
from model.training.recipes import Recipe

Result = TypeVar("Result")

PICTURES_PER_JOB = 1024  # few enough to stay in the cache, and enough that threads seldom meet
JOBS_AHEAD = 2


def batches(
    recipe: Recipe, data: Labelled, teacher: Model | None, rng: np.random.Generator, pool: Executor
) -> Iterator[tuple[Floats, Floats]]:
    """Yields a network's input, and the probabilities that it should give."""
    one_hot = np.eye(len(data.classes), dtype=np.float32)

    def prepare(chosen: Indices, rng: np.random.Generator) -> tuple[Bytes | Floats, Floats]:
        pictures = distort(data.pictures[chosen], data.kind, recipe.distortion, rng)
        if teacher:
            return pictures, softmax(teacher.logits(pictures) / recipe.temperature)
        return pictures, one_hot[:, data.labels[chosen]]

    job_size = recipe.batch_size * max(1, PICTURES_PER_JOB // recipe.batch_size)
    orders = (rng.permutation(len(data)) for _ in range(recipe.epochs))
    # Each job has its own generator, so it does not matter which thread gets there first.
    jobs = (
        partial(prepare, order[cut], rng.spawn(1)[0])
        for order in orders
        for cut in cuts(len(order), job_size)
    )
    worth_a_thread = teacher or recipe.distortion
    for pictures, targets in _ahead(jobs, pool) if worth_a_thread else (job() for job in jobs):
        for cut in cuts(len(pictures), recipe.batch_size):
            yield data.kind.to_network(pictures[cut]), targets[:, cut]


def _ahead(jobs: Iterator[Callable[[], Result]], pool: Executor) -> Iterator[Result]:
    started: deque[Future[Result]] = deque()
    for job in jobs:
        started.append(pool.submit(job))
        if len(started) > JOBS_AHEAD:
            yield started.popleft().result()
    yield from (future.result() for future in started)
