"""From logits to probabilities, and how wrong those are. Classes run along the first axis."""

import numpy as np

from model.arrays import Floats


def log_softmax(logits: Floats) -> Floats:
    shifted = logits - logits.max(axis=0)  # changes nothing, but exp() cannot overflow
    result: Floats = shifted - np.log(np.exp(shifted).sum(axis=0))
    return result


def softmax(logits: Floats) -> Floats:
    return np.exp(log_softmax(logits))


def entropy(probabilities: Floats) -> Floats:
    """In bits: 0 when certain, 1 when torn between two classes, 3.32 when all ten look alike."""
    surprise = np.log2(1 / np.maximum(probabilities, 1e-300, dtype=np.float64))
    bits: Floats = (probabilities * surprise).sum(axis=0)
    return bits


def cross_entropy(logits: Floats, targets: Floats) -> tuple[float, Floats]:
    """The loss summed over a batch, and its gradient. `targets` holds the wanted probabilities."""
    log_probabilities = log_softmax(logits)
    loss = -float(np.vdot(targets, log_probabilities))
    # Below e^-30 a probability teaches nothing, but its products are denormal numbers, which
    # many processors handle a hundred times more slowly.
    return loss, np.exp(np.maximum(log_probabilities, -30)) - targets
