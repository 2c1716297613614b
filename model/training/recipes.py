"""Every setting that a training run depends on, and the settings of the shipped models."""

from dataclasses import dataclass, replace

from model.layers import Convolution, Dense, Flatten, Layer, MaxPool, ReLU


@dataclass(frozen=True)
class Recipe:
    data: str  # a data set's name, or OWN for someone's own pictures
    filters: tuple[int, ...] = ()  # the 5×5 filters of each convolution
    hidden: tuple[int, ...] = ()  # the neurons of each hidden dense layer
    epochs: int = 20
    batch_size: int = 128
    optimizer: str = "adamw"
    rate: float = 0.003
    weight_decay: float = 0.1
    distortion: float = 0.0  # 0 is none, 1 is the usual amount
    pen_repeats: int = 0  # how many times each Pendigits drawing joins an epoch
    pen_restyle: float = 0.0  # how much each repeat is stretched and slanted before it is drawn
    teacher: str | None = None  # a model whose probabilities are the targets, in place of labels
    temperature: float = 1.0  # above 1, the teacher's second thoughts count for more
    classes: tuple[str, ...] = ()  # only these, if any are named
    per_class: int | None = None  # at most this many pictures of each
    held_out: float = 0.04  # the share of each class that is kept aside to check progress on
    seed: int = 0

    def layers(self, classes: int) -> list[Layer]:
        layers: list[Layer] = []
        for filters in self.filters:
            layers += [Convolution(filters, 5), ReLU(), MaxPool()]
        layers.append(Flatten())
        for neurons in self.hidden:
            layers += [Dense(neurons), ReLU()]
        return [*layers, Dense(classes)]


OWN = "own"
LENET = Recipe(OWN, filters=(20, 50), hidden=(500,))

RECIPES = {
    "digits": Recipe(
        "mnist",
        hidden=(64, 32),
        epochs=700,
        batch_size=256,
        rate=0.006,
        weight_decay=0.04,
        distortion=0.9,
        pen_repeats=5,
        pen_restyle=0.22,
    ),
    "digits-linear": Recipe(
        "mnist", epochs=40, batch_size=256, weight_decay=0.06, distortion=0.12, held_out=0.01
    ),
    "digits-lenet": replace(LENET, data="mnist", epochs=60, distortion=1.4, pen_repeats=4),
    "clothes": replace(LENET, data="fashion-mnist", epochs=90, distortion=0.8, held_out=0.02),
    "objects": replace(
        LENET, data="cifar10", epochs=130, rate=0.002, weight_decay=0.2, distortion=1, held_out=0.02
    ),
}


def recipe_for_own_pictures(count: int) -> Recipe:
    """A LeNet, shown a small set many times over and a large one a few times."""
    few = count < 5000
    return replace(
        LENET,
        epochs=min(100, max(15, 50_000 // count)),
        batch_size=32 if few else 128,
        rate=0.0015,
        distortion=1,
        held_out=0.2 if few else 0.05,
    )
