"""A CSV file with one picture in each row, as Kaggle and spreadsheets have them."""

import csv
import gzip
import io
import math
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain, islice
from typing import IO

import numpy as np
import orjson

from model.arrays import Floats
from model.errors import InputError, TooLargeError

SEPARATORS = ";\t|,"  # the comma last, since beside another it is a decimal point
FEWEST_PIXELS = 64
LONGEST_LINE, MOST_VALUES = 2_000_000, 700_000_000  # EMNIST's largest set has 550 million
ROWS_AT_ONCE = 1000
LABEL_NAMES = {"label", "labels", "class", "target", "y", "digit", "category", "character"}
INDEX_NAMES = {"", "id", "index", "imageid", "image_id", "unnamed: 0"}
NO_LABEL = re.compile(r"|nan|-?inf|n/a|null|#.+", re.IGNORECASE)  # #N/A is a spreadsheet's
EDGES = (0, 1, -1)  # the columns that may be something other than pixels

Line = tuple[int, str]  # with its number


@dataclass(frozen=True)
class Table:
    pixels: Floats  # (rows, values), from 0 to 255 or from 0 to 1
    labels: list[str] | None
    ids: list[str] | None  # from a column that is named as an id


def read_table(file: IO[bytes], is_packed: bool) -> Table:
    stream = gzip.GzipFile(fileobj=file) if is_packed else file
    try:
        return _read(_lines(io.TextIOWrapper(stream, "utf-8-sig")))
    except csv.Error:
        raise InputError("It has a quotation mark that is never closed.") from None
    except UnicodeDecodeError:
        raise InputError(
            "It is not UTF-8 text. In a spreadsheet, save it as “CSV UTF-8”."
        ) from None


def _lines(text: IO[str]) -> Iterator[Line]:
    """Without the empty rows and columns that spreadsheets leave at the ends."""
    for number, line in enumerate(iter(lambda: text.readline(LONGEST_LINE), ""), start=1):
        if len(line) == LONGEST_LINE:
            raise TooLargeError(f"Line {number} has more than {LONGEST_LINE:,} characters.")
        if line := line.rstrip(SEPARATORS + " \r\n\x1a"):
            yield number, line


def _read(lines: Iterator[Line]) -> Table:
    # A title or a remark above the table is far too short to be a picture.
    starts = (
        (line, separator)
        for line in islice(lines, 50)
        for separator in SEPARATORS
        if line[1].count(separator) >= FEWEST_PIXELS - 1
    )
    if not (start := next(starts, None)):
        raise InputError(f"It has no row of {FEWEST_PIXELS} or more values, as a picture needs.")
    first, separator = start
    cells = [cell.strip() for cell in next(csv.reader([first[1]], delimiter=separator))]
    middle = [_number(cell) for cell in cells[2:-1]]
    is_header = np.isnan(middle).mean() > 0.5 or bool((np.diff(middle) == 1).all())
    header = [cell.casefold() for cell in cells] if is_header else None
    rows = lines if is_header else chain([first], lines)

    chunks, numbers = [], []
    edges: dict[int, list[str]] = {column: [] for column in EDGES}
    while chunk := list(islice(rows, ROWS_AT_ONCE)):
        chunks.append(_parsed(chunk, separator, len(cells), edges))
        numbers += [number for number, _ in chunk]
        if len(numbers) * len(cells) > MOST_VALUES:
            raise TooLargeError(f"It has more than {MOST_VALUES // 10**6} million values.")
    if not chunks:
        raise InputError("It has a header, but no rows.")
    values = np.concatenate(chunks)
    del chunks

    other, label = _roles(len(cells), header, edges)
    for column in set(EDGES) - {other, label}:
        values[:, column] = _halves(np.array([_number(cell) for cell in edges[column]]))
    kept = slice(len({0, 1} & {other, label}), -1 if -1 in (other, label) else None)
    pixels = _in_order(values[:, kept], header[kept]) if header else values[:, kept]
    # As whole numbers, half floats from 0 up are in their own order, and the rest come after.
    if (bad := pixels.view(np.uint16).max(axis=1) > np.float16(255).view(np.uint16)).any():
        raise InputError(f"Line {numbers[bad.argmax()]} has a pixel that is not from 0 to 255.")
    labels = None if label is None else [_label(cell) for cell in edges[label]]
    for number, name in zip(numbers, labels or (), strict=False):
        if NO_LABEL.fullmatch(name):
            raise InputError(f"Line {number} has {name[:20]!r} in place of a label.")
    has_ids = other == 0 and header and header[0].endswith("id")
    return Table(pixels, labels, edges[0] if has_ids else None)


def _parsed(chunk: list[Line], separator: str, width: int, edges: dict[int, list[str]]) -> Floats:
    """The values of the columns that can only be pixels. The others' text is added to `edges`."""
    middles = []
    for number, line in chunk:
        if '"' in line:
            cells = next(csv.reader([line], delimiter=separator))
            middle = separator.join(cells[2:-1])
        else:  # many times faster than cutting out every cell
            cells = line.split(separator, 2)
            middle, _, cells[-1] = cells[-1].rpartition(separator)
        if middle.count(separator) + 1 != width - len(EDGES):
            count = len(next(csv.reader([line], delimiter=separator)))
            raise InputError(f"Line {number} has {count:,} values, and should have {width:,}.")
        for column, texts in edges.items():
            texts.append(cells[column].strip())
        # Where commas do not part the values, they are decimal points.
        middle = middle if separator == "," else middle.replace(",", ".").replace(separator, ",")
        middles.append((number, middle))
    values = np.zeros((len(chunk), width), np.float16)
    try:
        values[:, 2:-1] = np.loadtxt([text for _, text in middles], np.uint8, None, ",")
    except ValueError:
        values[:, 2:-1] = _halves(np.array([_fractions(*each) for each in middles]))
    return values


def _fractions(number: int, text: str) -> Floats:
    # Read as a JSON list, they take a quarter of the time that NumPy's reader needs.
    with suppress(ValueError, TypeError):
        return np.fromiter(orjson.loads(f"[{text}]"), float)
    cells = text.split(",")
    values = np.array([_number(cell) for cell in cells])
    if (odd := np.isnan(values)).any():
        raise InputError(f"Line {number} has {cells[odd.argmax()][:20]!r} in place of a pixel.")
    return values


def _halves(values: Floats) -> Floats:
    """Half floats hold every pixel, in half the memory. Adding 0 turns −0 into 0."""
    return (np.clip(values, -1, 256) + 0).astype(np.float16)


def _in_order(pixels: Floats, names: list[str]) -> Floats:
    """Columns that were sorted as text have pixel10 before pixel2."""
    numbers = [name.removeprefix("pixel") for name in names]
    if not all(map(str.isdecimal, numbers)) or numbers == sorted(numbers, key=int):
        return pixels
    return pixels[:, np.argsort([int(each) for each in numbers])]


def _roles(
    width: int, header: list[str] | None, edges: dict[int, list[str]]
) -> tuple[int | None, int | None]:
    """Which column is an index or a remark, and which the label."""
    spare = next((n for n in range(3) if is_square_picture(width - n)), None)
    if spare is None:
        raise InputError(
            f"Its rows have {width:,} values. A row is a square picture, such as 784 or 3,072 "
            "pixels, with perhaps an index and a label."
        )
    if spare == 0:
        return None, None
    if spare == 2 and header and header[0] in LABEL_NAMES:
        return (-1 if re.search(r"\d", header[1]) else 1), 0  # a pixel's name has a number
    first = spare - 1  # of two, the first is the index
    index = 0 if first else None
    if header and (named := [c for c in (first, -1) if header[c] in LABEL_NAMES]):
        return index, named[0]
    is_distinct = len(set(edges[0])) == len(edges[0])
    if spare == 1 and (header[0] in INDEX_NAMES if header else is_distinct and len(edges[0]) > 30):
        return 0, None
    scores = {column: _likeness_to_labels(edges[column]) for column in (first, -1)}
    if scores[first] == scores[-1] or (spare == 2 and not is_distinct):
        raise InputError(
            "Either its first or its last column could be the labels. "
            "Add a header row that calls one of them label."
        )
    return index, max(scores, key=lambda column: scores[column])


def _likeness_to_labels(cells: list[str]) -> int:
    """The other column is a corner of the picture: nearly always blank, or else of any shade."""
    names, counts = np.unique(cells, return_counts=True)
    numbers = np.array([_number(name) for name in names])
    if np.isnan(numbers).all() or np.isnan(numbers).sum() > 1:
        return 3
    are_small = bool((numbers % 1 == 0).all() and numbers.max() < max(100, len(names) + 1) < 250)
    return are_small * (int(numbers.any()) + int(counts.max() < 0.9 * len(cells)))


def is_square_picture(values: int) -> bool:
    return any(math.isqrt(values // channels) ** 2 * channels == values for channels in (1, 3))


def _number(cell: str) -> float:
    try:
        return float(cell.replace(",", "."))
    except ValueError:
        return math.nan


def _label(cell: str) -> str:
    """5, 5.0 and 5e+00 are one class."""
    return str(int(number)) if (number := _number(cell)).is_integer() else cell
