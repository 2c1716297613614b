"""Someone's own pictures: one subfolder per class, with or without train/ and test/ above them."""

import os
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TypeVar

import numpy as np
from PIL import Image

from model.arrays import Bytes
from model.data.labelled import Labelled
from model.errors import InputError, NotFoundError
from model.inputs import InputKind
from model.pictures.decoding import decode
from model.pictures.kinds import guess_kind
from model.pictures.reading import find

SYSTEM_NAMES = {"thumbs.db", "desktop.ini", "__macosx", "icon\r", "@eadir"}
MOST_CLASSES = 1000

Result = TypeVar("Result")
Files = list[tuple[Path, int]]  # each picture, and its class


@dataclass(frozen=True)
class Reporter:
    """How a loader tells of its progress, and of each thing that it had to leave out."""

    progress: Callable[[Files], Iterable[tuple[Path, int]]] = iter
    left_out: Callable[[Path, str], None] = lambda path, reason: None


def parts(folder: Path, reporter: Reporter) -> tuple[Path | None, Path | None]:
    """The folders of training and of test classes. With no train/ or test/, all is training."""
    if not folder.is_dir():
        raise NotFoundError(f"There is no folder at {folder}.")
    entries = {entry.name.lower(): entry for entry in _visible(folder)}
    # A class can be called "train" too: the part is the one that holds folders.
    train, test = (
        entry if entry and entry.is_dir() and any(e.is_dir() for e in _visible(entry)) else None
        for entry in (entries.get("train"), entries.get("test"))
    )
    if not train and not test:
        return folder, None
    for entry in entries.values():
        if entry not in (train, test):
            reporter.left_out(entry, "Only train and test are read.")
    return train, test


def load(folder: Path, kind: InputKind | None, reporter: Reporter) -> Labelled:
    """The pictures of every class that has any. With no kind given, the pictures tell."""
    classes, files = _list(folder, reporter)
    kind = kind or guess_kind(list(_some_pictures(files)))
    pictures = np.empty((len(files), *kind.picture_shape), np.uint8)
    labels: list[int] = []
    names: list[str] = []
    results = for_each_file(partial(_pixels_or_reason, kind), [path for path, _ in files])
    for (path, label), result in zip(reporter.progress(files), results, strict=True):
        if isinstance(result, str):
            reporter.left_out(path, result)
        else:
            pictures[len(labels)] = result
            labels.append(label)
            names.append(str(path))
    present = set(labels)
    for label, name in enumerate(classes):
        if label not in present:
            reporter.left_out(folder / name, "This class has no readable picture.")
    if not present:
        raise InputError(f"{folder} has no pictures in subfolders. Make one subfolder per class.")
    found = Labelled(
        pictures[: len(labels)], np.array(labels), tuple(classes), kind, "pictures", tuple(names)
    )
    return found.only([classes[label] for label in sorted(present)])


def for_each_file(read: Callable[[Path], Result], paths: list[Path]) -> Iterator[Result]:
    """In order. Large pictures are shared among threads; on small ones threads only get in each
    other's way."""
    sizes = [path.stat().st_size for path in paths[:20] if path.is_file()]
    if sum(sizes) < 3000 * len(sizes):
        yield from map(read, paths)
        return
    pool = ThreadPoolExecutor(min(4, os.cpu_count() or 1))
    try:
        yield from pool.map(read, paths)
    finally:
        pool.shutdown(cancel_futures=True)


def _pixels_or_reason(kind: InputKind, path: Path) -> Bytes | str:
    try:
        rows = find(open_picture(path), kind)
    except InputError as error:
        return str(error)
    return rows[0][0].pixels if rows else "No ink was found in it."


def open_picture(path: Path) -> Image.Image:
    try:
        with path.open("rb") as file:
            return decode(file)
    except OSError as error:
        raise InputError(f"{error.strerror or 'It is not an ordinary file'}.") from error


def files_under(folder: Path, above: frozenset[Path] = frozenset()) -> Iterator[Path]:
    """Every visible file, at any depth. A link back to a folder above is not followed."""
    if (real := folder.resolve()) not in above:
        for entry in _visible(folder):
            yield from files_under(entry, above | {real}) if entry.is_dir() else [entry]


def _visible(folder: Path) -> list[Path]:
    names = sorted(entry.name for entry in folder.iterdir())
    return [folder / n for n in names if not n.startswith(".") and n.lower() not in SYSTEM_NAMES]


def _list(folder: Path, reporter: Reporter) -> tuple[list[str], Files]:
    members: dict[str, list[Path]] = {}
    for entry in _visible(folder):
        if entry.is_dir():
            # macOS stores "é" as two characters and others as one: they name the same class.
            name = unicodedata.normalize("NFC", os.fsencode(entry.name).decode(errors="replace"))
            members.setdefault(name, []).extend(files_under(entry))
        else:
            reporter.left_out(entry, "It is not in a class's folder.")
        if len(members) > MOST_CLASSES:
            raise InputError(f"{folder} has more than {MOST_CLASSES:,} classes.")
    classes = sorted(members)
    return classes, [(path, label) for label, name in enumerate(classes) for path in members[name]]


def _some_pictures(files: Files, count: int = 40) -> Iterator[Image.Image]:
    for path, _ in files[:: len(files) // count + 1]:
        try:
            yield open_picture(path)
        except InputError:
            continue  # it is reported when its turn comes
