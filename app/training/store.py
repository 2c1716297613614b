"""Where visitors' models wait to be used: one folder for all workers, capped in size and age."""

import re
import secrets
import time
from contextlib import suppress
from pathlib import Path

import numpy as np

from model import weights_file
from model.classifier import Model
from model.data.labelled import Labelled
from model.files import atomic_write

NAME = re.compile(r"visitor-[0-9a-f]{32}")


class Shelf:
    HOURS = 24
    MOST_BYTES = 500_000_000

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def path(self, name: str) -> Path:
        return self.folder / f"{name}{weights_file.SUFFIX}"

    def holds(self, name: str) -> bool:
        return bool(NAME.fullmatch(name)) and self.path(name).is_file()

    def put(self, model: Model, held_out: Labelled | None) -> str:
        """Returns the model's name, which is its only key. Held-out drawings go beside the weights
        file, not in it, so that sharing the file shares no drawing."""
        name = f"visitor-{secrets.token_hex(16)}"
        if held_out:
            with atomic_write(self.path(name).with_suffix(".npz")) as file:
                np.savez(file, pictures=held_out.pictures, labels=held_out.labels)
        weights_file.save(model, self.path(name))
        self.tidy()
        return name

    def open(self, name: str) -> tuple[Model, Labelled | None]:
        model, drawings = weights_file.load(self.path(name)), self.path(name).with_suffix(".npz")
        if not drawings.is_file():
            return model, None
        with np.load(drawings, allow_pickle=False) as arrays:
            pictures, labels = arrays["pictures"], arrays["labels"]
        return model, Labelled(pictures, labels, model.labels, model.kind, "held-out drawings")

    def tidy(self) -> None:
        """Removes what is too old, and then the oldest of the rest until all fits."""
        files = []
        for path in self.folder.glob("*visitor-*"):
            with suppress(FileNotFoundError):  # another worker got there first
                files.append((path.stat(), path))
        room = self.MOST_BYTES
        for status, path in sorted(files, key=lambda file: -file[0].st_mtime):
            room -= status.st_size
            if room < 0 or time.time() - status.st_mtime > self.HOURS * 3600:
                path.unlink(missing_ok=True)
