"""The one way from a decoded picture to a model's input, for the API, the CLI and training."""

from dataclasses import dataclass

import numpy as np
from PIL import Image, ImageOps
from scipy import ndimage

from model.arrays import Bytes
from model.classifier import Model, Reading
from model.inputs import DRAWING, GARMENT, PHOTO, InputKind
from model.pictures import fitting, marks
from model.pictures.paper import ink_contrast
from model.pictures.sheet import border

Box = tuple[float, float, float, float]  # left, top, right, bottom, from 0 to 1
WHOLE: Box = (0, 0, 1, 1)
SMALLEST_WORKING_SIDE = 112
NEAREST = Image.Resampling.NEAREST


@dataclass(frozen=True)
class Found:
    """One thing in a picture, as a model's input."""

    pixels: Bytes
    box: Box


def read_picture(
    model: Model, image: Image.Image
) -> tuple[str | None, list[tuple[Found, Reading]]]:
    """The answer for a whole picture, and the reading of each digit (or other thing) in it."""
    rows = [
        [(found, model.read(found.pixels)) for found in row]
        for row in find(image, model.kind, several=model.reads_digits)
    ]
    label = " ".join("".join(reading.label or "" for _, reading in row) for row in rows)
    return label or None, [each for row in rows for each in row]


def find(image: Image.Image, kind: InputKind, several: bool = False) -> list[list[Found]]:
    """Rows of things, in reading order. Blank paper has none."""
    if kind is DRAWING:
        return _drawings(image, several)
    return [[_garment(image) if kind is GARMENT else _photo(image)]]


def _drawings(image: Image.Image, several: bool) -> list[list[Found]]:
    as_mnist = _already_mnist(image)
    if as_mnist and _holds_no_more_detail(image):
        return [[as_mnist]]
    if max(image.size) < SMALLEST_WORKING_SIDE:
        scale = -(-SMALLEST_WORKING_SIDE // max(image.size))
        image = image.resize((image.width * scale, image.height * scale), Image.Resampling.BILINEAR)
    found = marks.find_marks(*ink_contrast(image))
    if not found:
        return []

    def fitted(mark: marks.Mark) -> Found:
        (top, left), (bottom, right) = np.array([mark.start, mark.end]) / image.size[::-1]
        box = (float(left), float(top), float(right), float(bottom))
        return Found(fitting.fit_ink(mark.mask())[..., None], box)

    rows = marks.as_rows_of_digits(found) if several else [[marks.as_one(found)]]
    # Shrunk to 28×28, a centred number can pass for an MNIST digit too.
    if as_mnist and len(rows) == len(rows[0]) == 1:
        return [[as_mnist]]
    return [[fitted(mark) for mark in row] for row in rows]


def _holds_no_more_detail(image: Image.Image) -> bool:
    """Whether it is 28×28, or made of that many plain blocks."""
    return (
        image.resize(DRAWING.size, NEAREST).resize(image.size, NEAREST).tobytes() == image.tobytes()
    )


def _already_mnist(image: Image.Image) -> Found | None:
    """A picture that is fitted and centred already, even if enlarged or inverted."""
    if image.width != image.height:
        return None
    pixels = np.asarray(image.convert("L").resize(DRAWING.size, Image.Resampling.BOX))
    if np.median(pixels) > 127:
        pixels = 255 - pixels
    if np.median(pixels) > 2 or pixels.max() < 200:
        return None
    size = max(fitting.crop(pixels > 32).shape)
    off_centre = np.abs(np.array(ndimage.center_of_mass(pixels)) - fitting.CENTRE).max()
    is_fitted = 17 <= size <= fitting.BOX + 1 and off_centre < 0.7
    return Found(pixels[..., None], WHOLE) if is_fitted else None


def _garment(image: Image.Image) -> Found:
    """As Fashion-MNIST was made: trimmed, fitted to the square, and bright on black."""
    grey = np.asarray(image.convert("L"))
    if grey.shape == GARMENT.size and np.percentile(border(grey), 15) < 3:
        return Found(grey[..., None], WHOLE)
    small = ImageOps.contain(image, (280, 280)) if min(image.size) > 280 else image
    colours = np.asarray(small, np.float32)
    corners = colours[[0, 0, -1, -1], [0, -1, 0, -1]]
    ground = np.median(np.concatenate([corners, [np.median(border(colours), axis=0)]]), axis=0)
    away = np.abs(colours - ground).mean(axis=2)
    unevenness = min(2.5 * float(np.percentile(border(away), 50)), 40)
    pieces, count = ndimage.label(away > max(8, unevenness, away.max() / 12))
    sheet = Image.new("L", GARMENT.size)
    if count == 0:
        return Found(np.asarray(sheet)[..., None], WHOLE)
    areas = np.bincount(pieces.ravel())[1:]
    thing = np.isin(pieces, np.flatnonzero(areas > areas.max() / 20) + 1)
    rows, columns = fitting.bounds(thing)
    cut = Image.fromarray((away * thing)[rows, columns].astype(np.float32))
    scale = GARMENT.side / max(cut.size)
    width, height = (max(1, round(side * scale)) for side in cut.size)
    values = np.asarray(cut.resize((width, height), Image.Resampling.BOX))
    bright = Image.fromarray((values * (255 / values.max())).round().astype(np.uint8))
    sheet.paste(bright, ((GARMENT.side - width + 1) // 2, (GARMENT.side - height + 1) // 2))
    box = (columns.start / small.width, rows.start / small.height,
           columns.stop / small.width, rows.stop / small.height)  # fmt: skip
    return Found(np.asarray(sheet)[..., None], box)


def _photo(image: Image.Image) -> Found:
    """The middle square."""
    across, down = ((1 - min(image.size) / side) / 2 for side in image.size)
    pixels = np.asarray(ImageOps.fit(image, PHOTO.size, Image.Resampling.LANCZOS))
    return Found(pixels, (across, down, 1 - across, 1 - down))
