"""The models that this server can show, and what it has worked out about each."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import cache, cached_property, lru_cache, partial
from pathlib import Path

from app.jobs import Job
from app.settings import Settings
from app.shipped import SHIPPED, folder_test_set, open_model, public_test_set
from app.training.shelf import Shelf
from model.arrays import Indices
from model.classifier import Model
from model.data.labelled import Labelled
from model.errors import InputError, NotFoundError
from model.evaluation import Evaluation, evaluate, favourites

Units = frozenset[tuple[int, int]]  # each a stage, and one of its neurons or maps

# Apart, so that a class's many experiments cannot hold up the Evaluate page.
EVALUATIONS, EXPERIMENTS = ThreadPoolExecutor(2), ThreadPoolExecutor(1)


class Entry:
    def __init__(
        self, name: str, title: str, model: Model, load_test_set: Callable[[], Labelled]
    ) -> None:
        self.name, self.title, self.model = name, title, model
        self.test_set = cache(load_test_set)
        self.without = lru_cache(32)(self._without)
        self.accuracy_without = lru_cache(1024)(self._accuracy_without)

    @cached_property
    def evaluation(self) -> Job[Evaluation]:
        return Job(EVALUATIONS, lambda progress: evaluate(self.model, self.test_set(), progress))

    @cached_property
    def favourites(self) -> Job[list[Indices]]:
        return Job(EXPERIMENTS, lambda progress: favourites(self.model, self.test_set(), progress))

    def _without(self, off: Units) -> Model:
        stages = self.model.network.stages
        units: dict[int, list[int]] = {}
        for stage, unit in sorted(off):
            if stage >= len(stages) or unit >= stages[stage].shape[0]:
                raise InputError(f"off: layer {stage} of {self.name} has no neuron or map {unit}.")
            units.setdefault(stage, []).append(unit)
        return replace(self.model, network=self.model.network.silencing(units))

    def _accuracy_without(self, off: Units) -> Job[float]:
        model = self.without(off)
        return Job(
            EXPERIMENTS, lambda progress: evaluate(model, self.test_set(), progress).accuracy
        )


class Catalog:
    """Opens every listed model at once, so that a damaged file stops the server from starting."""

    def __init__(self, settings: Settings, shelf: Shelf) -> None:
        self.settings, self.shelf = settings, shelf
        self.listed = {name: self._entry(name, title, name) for name, title in SHIPPED.items()}
        self.default = settings.model
        if self.default not in SHIPPED:
            stem = Path(settings.model).stem
            self.default = stem if stem.isidentifier() and stem not in SHIPPED else "own"
            self.listed[self.default] = self._entry(self.default, stem, settings.model)
        if settings.test_pictures:
            from model.data.folders import Reporter

            entry = self.listed[self.default]
            reporter = Reporter(left_out=lambda path, why: print(f"Left out {str(path)!r}: {why}"))
            pictures = folder_test_set(entry.model, settings.test_pictures, reporter)
            entry.test_set = cache(lambda: pictures)
        self._visitors = lru_cache(48)(self._visitor)

    def __getitem__(self, name: str | None) -> Entry:
        if entry := self.listed.get(self.default if name is None else name):
            return entry
        if name and self.shelf.holds(name):
            return self._visitors(name)
        raise NotFoundError(
            f"There is no model {name!r}. The models are: {', '.join(self.listed)}. "
            f"One made on the Train page is kept for at most {Shelf.HOURS} hours."
        )

    def _entry(self, name: str, title: str, source: str) -> Entry:
        model = open_model(source)
        return Entry(name, title, model, partial(public_test_set, model, self.settings.data))

    def _visitor(self, name: str) -> Entry:
        model, held_out = self.shelf.open(name)
        root = self.settings.data
        return Entry(name, "Your model", model, lambda: held_out or public_test_set(model, root))
