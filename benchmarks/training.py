"""Training speed beside PyTorch and scikit-learn, after checking that PyTorch computes the same."""

import os
import time
import warnings
from dataclasses import replace

import numpy as np
import torch
from sklearn.neural_network import MLPClassifier
from threadpoolctl import threadpool_info, threadpool_limits
from torch import nn

from benchmarks.report import row, seconds
from model.data.sets import MNIST, SAMPLES
from model.loss import cross_entropy
from model.training.recipes import RECIPES
from model.training.trainer import Trainer

DATA = MNIST.load(SAMPLES, "train")
IMAGES = torch.tensor(DATA.pictures.transpose(0, 3, 1, 2) / 255, dtype=torch.float32)
LABELS = torch.tensor(DATA.labels)
ROUNDS = 3


def in_pytorch(network):
    modules = []
    for layer, parameters in zip(network.layers, network.parameters, strict=True):
        if layer.kind == "dense":
            module, weight = nn.Linear(*parameters["weight"].shape), parameters["weight"].T
        elif layer.kind == "convolution":
            weight = parameters["weight"]
            module = nn.Conv2d(weight.shape[1], layer.filters, layer.size)
        else:
            module = {"relu": nn.ReLU(), "max_pool": nn.MaxPool2d(2), "flatten": nn.Flatten()}[
                layer.kind
            ]
        if parameters:
            state = {"weight": weight.copy(), "bias": parameters["bias"]}
            module.load_state_dict({name: torch.tensor(array) for name, array in state.items()})
        modules.append(module)
    return nn.Sequential(*modules)


def check(name):
    network = Trainer(RECIPES[name], DATA).model.network
    pictures = np.random.default_rng(0).uniform(0, 255, (16, 28, 28, 1))
    steps = network.forward(DATA.kind.to_network(pictures))
    _, dy = cross_entropy(steps[-1].output, np.eye(10, dtype=np.float32)[:, DATA.labels[:16]])
    gradients = network.views(network.gradient(steps, dy))

    theirs = in_pytorch(network)
    logits = theirs(torch.tensor(pictures.transpose(0, 3, 1, 2) / 255, dtype=torch.float32))
    nn.functional.cross_entropy(logits, LABELS[:16], reduction="sum").backward()
    pairs = [(steps[-1].output.T, logits.detach())]
    for ours, module in zip(gradients, theirs, strict=True):
        pairs += [(a.T if a.ndim == 2 else a, getattr(module, key).grad) for key, a in ours.items()]
    worst = max(np.abs(a - b.numpy()).max() / np.abs(a).max() for a, b in pairs)
    assert worst < 1e-4, worst
    row(f"{name}: outputs and gradients against PyTorch", f"within {worst:.0e}")


def ours(recipe):
    trainer = Trainer(recipe, DATA)
    return seconds(lambda: list(trainer.steps()))


def pytorch(recipe, threads):
    """At its best: floats prepared beforehand, channels last, and the fused optimizer."""
    torch.set_num_threads(threads)
    module = in_pytorch(Trainer(recipe, DATA).network).to(memory_format=torch.channels_last)
    optimizer = torch.optim.AdamW(module.parameters(), recipe.rate / 2, fused=True)
    images = IMAGES.to(memory_format=torch.channels_last)
    start = time.perf_counter()
    for _ in range(recipe.epochs):
        for batch in torch.randperm(len(DATA)).split(recipe.batch_size):
            optimizer.zero_grad()
            logits = module(images.index_select(0, batch))
            nn.functional.cross_entropy(logits, LABELS[batch]).backward()
            optimizer.step()
    return time.perf_counter() - start


def scikit_learn(recipe, threads):
    learner = MLPClassifier(
        recipe.hidden, batch_size=recipe.batch_size, max_iter=recipe.epochs, tol=0
    )
    with warnings.catch_warnings(action="ignore"), threadpool_limits(threads):
        return seconds(lambda: learner.fit(IMAGES.flatten(1).numpy(), DATA.labels))


def main():
    row(
        "BLAS kernel",
        next(each["architecture"] for each in threadpool_info() if "architecture" in each),
    )
    torch.set_flush_denormal(True)
    for name, epochs, sizes, peers in (
        ("digits", 25, (32, 64, 128, 256), (pytorch, scikit_learn)),
        ("digits-lenet", 2, (64, 128, 256), (pytorch,)),
    ):
        check(name)
        for batch_size in sizes:
            recipe = replace(RECIPES[name], epochs=epochs, batch_size=batch_size, distortion=0)
            threads = {os.cpu_count()} if recipe.filters else {1, os.cpu_count()}
            times = {}
            for _ in range(ROUNDS):  # in turns, so that all meet the same weather
                times.setdefault(ours, []).append(ours(recipe))
                for peer in peers:
                    times.setdefault(peer, []).append(min(peer(recipe, n) for n in threads))
                time.sleep(0.3)  # their threads spin for a moment after the work
            best = min(times[ours])
            ratios = [f"{min(times[peer]) / best:.2f}× {peer.__name__}" for peer in peers]
            row(
                f"{name}, batches of {batch_size}",
                f"{epochs * len(DATA) / best:,.0f} pictures/s: {', '.join(ratios)}",
            )
