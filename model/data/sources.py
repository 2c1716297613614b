"""Works out what `--data` names, and which of it is for training and which for testing."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain
from pathlib import Path
from typing import TypeVar

from model.data import array_files, folders
from model.data.array_files import CSV, IDX, NPZ, Stack
from model.data.folders import Reporter
from model.data.labelled import Labelled
from model.data.tree import File, Folder, tree
from model.errors import InputError
from model.finder.networks import Finder
from model.inputs import InputKind

Item = TypeVar("Item")

TRAIN, TEST, VALIDATION = "train", "test", "validation"
ROLES = {
    TRAIN: "train|training",
    TEST: "test|testing|t10k|eval|evaluation",
    VALIDATION: "val|valid|validation|dev",
}
# What downloads have beside their files of many pictures.
COMPANION = re.compile(r".*(submission|classmap|idx1.ubyte|\.txt$|\.md$).*", re.IGNORECASE)


@dataclass(frozen=True)
class Source:
    """Its parts by role, none of them read yet. What is not divided is all for training."""

    parts: dict[str, Folder | Callable[[], Stack]]
    finder: Finder
    reporter: Reporter

    def load(self, role: str, kind: InputKind | None) -> Labelled:
        part = self.parts[role]
        if isinstance(part, Folder):
            pictures = folders.load(part, kind, self.finder, self.reporter)
        else:
            pictures = part().labelled(kind)
        return pictures if role == TRAIN else replace(pictures, title=f"{role} pictures")

    def tests(self, kind: InputKind) -> Iterable[Labelled]:
        """The parts that are not for training, if they have labels: Kaggle's test.csv has none."""
        for role in (role for role in (TEST, VALIDATION) if role in self.parts):
            part = self.parts[role]
            if isinstance(part, Folder):
                yield self.load(role, kind)
            elif (stack := part()).labels is None:
                self.reporter.left_out(stack.file.path, "It has no labels.")
            else:
                yield replace(stack.labelled(kind), title=f"{role} pictures")


def open_source(path: Path, finder: Finder, reporter: Reporter) -> Source:
    folder = tree(path)
    while not (stacks := stacks_in(folder)) and _is_wrapper(folder):
        [folder] = folder.folders.values()
    if not stacks and not (path.is_dir() or folder.folders):
        raise InputError(f"{path} is not a folder, a zip of one, or a CSV, .npz or IDX file.")
    parts: dict[str, Folder | Callable[[], Stack]] = {**(stacks or _parts_of(folder, reporter))}
    return Source(parts if len(parts) > 1 else {TRAIN: parts.popitem()[1]}, finder, reporter)


def role_of(name: str) -> str | None:
    """As in train, Training, seg_train, trainingSet and mnist_test.csv."""
    for role, words in ROLES.items():
        if re.search(rf"(?<![a-z])({words})(set|data|images)?(?![a-z])", name.lower()):
            return role
    return None


def holds_many(file: File) -> bool:
    return any(form.fullmatch(file.path.name) for form in (CSV, NPZ, IDX))


def _is_data(file: File) -> bool:
    return holds_many(file) and not COMPANION.fullmatch(file.path.name)


def stacks_in(folder: Folder) -> dict[str, Callable[[], Stack]]:
    """The folder's files of many pictures, unless it is a folder of classes with a list beside."""
    below = (file for each in folder.folders.values() for file in each.all_files())
    if not all(holds_many(file) or COMPANION.fullmatch(file.path.name) for file in below):
        return {}
    found = [*filter(_is_data, folder.files)] or [*filter(_is_data, folder.all_files())]
    # A download may have the same pictures in several forms, and packed as well as unpacked.
    form = next((f for f in (IDX, NPZ, CSV) if any(f.fullmatch(e.path.name) for e in found)), CSV)
    readers = {
        name.removesuffix(".gz").replace(".idx", "-idx"): read
        for file in found
        if form.fullmatch(file.path.name)
        for name, read in _readers(file, folder).items()
    }
    if len(readers) > 1:
        return _by_role([*readers.items()], folder.path)
    return {TRAIN: readers.popitem()[1]} if readers else {}


def _readers(file: File, folder: Folder) -> dict[str, Callable[[], Stack]]:
    """For each stack in a file, by a name that may tell its role."""
    name = file.path.name if role_of(file.path.name) else str(file.path.relative_to(folder.path))
    if NPZ.fullmatch(name):
        return {
            part or name: partial(array_files.from_npz, file, *arrays)
            for part, arrays in array_files.npz_parts(file).items()
        }

    def companion(form: str) -> File | None:
        near = chain(folder.all_files(), file.neighbours())
        return next((each for each in near if re.fullmatch(form, each.path.name)), None)

    mapping = companion(re.escape(re.split("train|test", file.path.name)[0]) + r"mapping\.txt")
    if found := IDX.fullmatch(file.path.name):
        labels = companion(re.escape(found["start"]) + r"labels[-_.]idx1.ubyte(\.gz)?")
        return {file.path.name: partial(array_files.from_idx, file, labels, mapping)}
    return {name: partial(array_files.from_csv, file, mapping)}


def _by_role(named: list[tuple[str, Item]], where: Path) -> dict[str, Item]:
    roles = {role_of(name) or "": item for name, item in named}
    if "" in roles or len(roles) < len(named):
        raise _ambiguous(where, (name for name, _ in named), "Name the one to use.")
    return roles


def _is_wrapper(folder: Folder) -> bool:
    """Whether it is only there to hold one other folder, as after unpacking a download."""
    inner = [*folder.folders.values()]
    return len(inner) == 1 and bool(inner[0].folders)


def _unwrapped(folder: Folder) -> Folder:
    return _unwrapped(*folder.folders.values()) if _is_wrapper(folder) else folder


def _parts_of(folder: Folder, reporter: Reporter) -> dict[str, Folder]:
    inner = {name: _unwrapped(each) for name, each in folder.folders.items()}
    with_role = [name for name in inner if role_of(name)]
    # A class can be called "train" too: a part is one that holds classes.
    held = [inner[name].folders for name in with_role]
    classes = {name for each in held if len(each) > 1 for name in each}
    parts = [(name, inner[name]) for name in with_role if classes & {*inner[name].folders}]
    if not parts:
        if len(with_role) == len(inner) > 1:
            raise _ambiguous(folder.path, inner, "Put one subfolder per class inside each.")
        subfolders = {frozenset(each.folders) for each in inner.values()}
        if len(inner) > 1 and len(subfolders) == 1 and len(names := subfolders.pop()) > 1:
            advice = f"Each holds {_listed(sorted(names))}, so either could be the classes."
            raise _ambiguous(folder.path, inner, advice)
        return {TRAIN: folder}
    if len(with_role) == 1 and len(inner) > 2:
        raise _ambiguous(
            folder.path, inner, f"{with_role[0]} could be a class, or hold the classes."
        )
    for name in sorted(inner.keys() - dict(parts).keys()):
        reason = (
            "It has no subfolder per class." if name in with_role else "It is not a usual part."
        )
        reporter.left_out(folder.folders[name].path, reason)
    return _by_role(parts, folder.path)


def _ambiguous(where: Path, names: Iterable[str], advice: str) -> InputError:
    return InputError(f"It is not clear how to read {where}: it holds {_listed(names)}. {advice}")


def _listed(names: Iterable[str]) -> str:
    names = list(names)
    return ", ".join(names[:8]) + (f" and {len(names) - 8} more" if len(names) > 8 else "")
