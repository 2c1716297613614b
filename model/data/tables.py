"""A CSV file with one picture in each row, as Kaggle and spreadsheets have them."""

import csv
import gzip
import io
import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from itertools import chain, islice
from typing import IO, Any

import numpy as np

from model.arrays import Floats
from model.errors import InputError, TooLargeError

SEPARATORS = ",;\t|"
FEWEST_PIXELS = 64
LONGEST_LINE, MOST_VALUES = 2_000_000, 700_000_000  # EMNIST's largest set has 550 million
ROWS_AT_ONCE = 1000
LABEL_NAMES = {"label", "labels", "class", "target", "y", "digit", "category", "character"}
INDEX_NAMES = {"", "id", "index", "imageid", "image_id", "unnamed: 0"}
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
    wide = (
        each
        for each in islice(lines, 50)
        if max(map(each[1].count, SEPARATORS)) >= FEWEST_PIXELS - 1
    )
    if not (first := next(wide, None)):
        raise InputError(f"It has no row of {FEWEST_PIXELS} or more values, as a picture needs.")
    separator = max(SEPARATORS, key=first[1].count)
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

    index, label = _roles(len(cells), header, edges)
    for column in set(EDGES) - {index, label}:
        values[:, column] = np.clip([_number(cell) for cell in edges[column]], -1, 256)
    pixels = values[:, (index == 0) + (label in (0, 1)) : -1 if label == -1 else None]
    # As whole numbers, half floats from 0 up are in their own order, and the rest come after.
    if (bad := pixels.view(np.uint16).max(axis=1) > np.float16(255).view(np.uint16)).any():
        raise InputError(f"Line {numbers[bad.argmax()]} has a pixel that is not from 0 to 255.")
    labels = None if label is None else [_label(cell) for cell in edges[label]]
    if labels and "" in labels:
        raise InputError(f"Line {numbers[labels.index('')]} has no label.")
    has_ids = index == 0 and header and header[0].endswith("id")
    return Table(pixels, labels, edges[0] if has_ids else None)


def _parsed(chunk: list[Line], separator: str, width: int, edges: dict[int, list[str]]) -> Floats:
    """The values of the columns that can only be pixels. The others' text is added to `edges`."""

    def parse(lines: list[Line]) -> Floats:
        # Where commas do not part the values, they are decimal points.
        texts = [line if separator == "," else line.replace(",", ".") for _, line in lines]
        kept: dict[Any, Any] = {column: partial(_set_aside, edges[column]) for column in EDGES}
        values: Floats = np.loadtxt(
            texts, np.float32, None, separator, kept, ndmin=2, quotechar='"'
        )
        if values.shape[1] != width:
            raise ValueError
        return (np.clip(values, -1, 256) + 0).astype(np.float16)  # adding 0 turns −0 into 0

    try:
        return parse(chunk)
    except ValueError:
        for number, line in chunk:
            cells = next(csv.reader([line], delimiter=separator))
            if len(cells) != width:
                raise InputError(
                    f"Line {number} has {len(cells):,} values, not {width:,}."
                ) from None
            if odd := [cell for cell in cells[2:-1] if math.isnan(_number(cell))]:
                raise InputError(
                    f"Line {number} has {odd[0][:20]!r} in place of a pixel."
                ) from None
        raise InputError(
            f"Lines {chunk[0][0]} to {chunk[-1][0]} cannot be read as numbers."
        ) from None


def _set_aside(cells: list[str], cell: str) -> int:
    cells.append(cell.strip())
    return 0


def _roles(
    width: int, header: list[str] | None, edges: dict[int, list[str]]
) -> tuple[int | None, int | None]:
    """Which column is an index, and which the label."""
    spare = next((n for n in range(3) if is_square_picture(width - n)), None)
    if spare is None:
        raise InputError(
            f"Its rows have {width:,} values. A row is a square picture, such as 784 or 3,072 "
            "pixels, with perhaps an index and a label."
        )
    if spare == 0:
        return None, None
    first = spare - 1  # of two, the first is the index
    index = 0 if first else None
    if header and (named := [c for c in (first, -1) if header[c] in LABEL_NAMES]):
        return index, named[0]
    counts_rows = len(set(edges[0])) == len(edges[0]) > 30
    if spare == 1 and (header[0] in INDEX_NAMES if header else counts_rows):
        return 0, None
    scores = {column: _likeness_to_labels(edges[column]) for column in (first, -1)}
    if scores[first] == scores[-1]:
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
