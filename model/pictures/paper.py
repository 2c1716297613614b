"""Tells ink from paper: how strongly each pixel stands out, whatever the colours and the light."""

import numpy as np
from PIL import Image
from scipy import ndimage

from model.arrays import Floats, Mask
from model.pictures.fitting import bounds, crop
from model.pictures.rules import erase_rules
from model.pictures.sheet import border, sheet_on_table, sides, thumbnail

FAINTEST_INK = 9.0  # out of 255


def ink_contrast(image: Image.Image) -> tuple[Floats, float, bool]:
    """The contrast of each pixel; the most that the paper's own grain reaches; and whether the
    picture is cropped so tightly that ink runs along its edges."""
    colours = np.asarray(image)
    sheet = sheet_on_table(image)
    if sheet is None and _is_tightly_cropped(image):
        return _away_from_border_colour(image), FAINTEST_INK, True
    if sheet is not None:
        # The sheet's own edge pixels are drawn outwards over the table.
        nearest = ndimage.distance_transform_edt(
            ~sheet, return_distances=False, return_indices=True
        )
        outside = ~_enlarged(sheet, image.size)
        rim = np.asarray(thumbnail(image))[tuple(nearest)]
        rim = ndimage.median_filter(rim, (9, 9, 1))
        colours = np.where(
            outside[..., None], np.asarray(Image.fromarray(rim).resize(image.size)), colours
        )
        image = Image.fromarray(colours)

    direction, light = _ink_colour(image)
    tone = colours.astype(np.float32) @ direction  # ink is high, be it black, chalk or yellow
    grain = 1.5 * float(np.median(np.abs(tone[::3, 2:] - tone[::3, :-2]))) if image.width > 2 else 0
    if grain > 2:
        tone = ndimage.gaussian_filter(tone, 1.0)

    paper = _without_narrow_peaks(tone)
    # Beside a sharp edge in the paper itself, cameras and JPEG leave a faint ripple.
    contrast = tone - paper - 0.12 * ndimage.morphological_gradient(paper, 11)
    contrast = np.maximum(0, contrast - np.median(contrast[::4, ::4]))
    if direction.sum() < 0:  # in a shadow, dark ink stands out less
        contrast *= np.asarray(Image.fromarray(np.median(light) / light).resize(image.size))

    floor = max(FAINTEST_INK, 1.3 * grain)
    erase_rules(contrast if sheet is None else contrast[bounds(~outside)], floor)
    return _without_narrow_shadows(contrast), floor, False


def _without_narrow_shadows(broad: Floats) -> Floats:
    """Drops whatever is much wider than the pen, if it has no outline of its own."""
    strongest = broad.max()

    def outline(values: Floats) -> int:
        steps = np.abs(values[2:, 2:] - values[:-2, 2:]) + np.abs(values[2:, 2:] - values[2:, :-2])
        return int(np.count_nonzero(steps > strongest / 4))

    whole = outline(broad)
    for share in (1 / 40, 1 / 14):
        rest = _without_narrow_peaks(broad, share)
        if outline(rest) < 0.12 * whole and rest.max() < 0.7 * strongest:
            return broad - rest
    return broad


def _without_narrow_peaks(values: Floats, share: float = 1 / 4) -> Floats:
    """An opening: whatever is narrower than a share of the picture sinks to its surroundings."""
    height, width = values.shape[:2]
    reach = int(max(height, width) * share / 2)
    # The padding lets a table or a shadow go on beyond the edge.
    padded = np.pad(values, [(reach, reach)] * 2 + [(0, 0)] * (values.ndim - 2), "edge")
    opened: Floats = ndimage.grey_opening(padded, 2 * reach + 1, axes=(0, 1))
    return opened[reach : reach + height, reach : reach + width]


def _enlarged(mask: Mask, size: tuple[int, int]) -> Mask:
    return np.asarray(Image.fromarray(mask).resize(size))


def _ink_colour(image: Image.Image) -> tuple[Floats, Floats]:
    """The direction in colour from paper to ink, and a coarse map of the light on the paper."""
    paper = ndimage.median_filter(np.asarray(thumbnail(image, 32)), (13, 13, 1), mode="reflect")
    detail = np.asarray(thumbnail(image, 200), np.float32)
    smooth = np.asarray(
        Image.fromarray(paper).resize(detail.shape[1::-1], Image.Resampling.BILINEAR)
    )
    # The median rounds off a shadow's corners. Only what is also narrow can be ink.
    unusual = detail - np.clip(
        smooth, _without_narrow_peaks(detail), -_without_narrow_peaks(-detail)
    )
    # Ink has sharp edges. Weighting by them keeps a broad shadow from outvoting a thin line.
    edges = ndimage.morphological_gradient(unusual, (3, 3, 1)).sum(axis=2)
    direction = np.einsum("rck,rc->k", unusual, edges * np.abs(unusual).sum(axis=2))
    direction /= max(np.abs(direction).sum(), 1e-9)
    return direction, paper.mean(axis=2, dtype=np.float32) + 40


def _away_from_border_colour(image: Image.Image) -> Floats:
    colours = np.asarray(image, np.float32)
    away: Floats = np.abs(colours - np.median(border(colours), axis=0)).mean(axis=2)
    return away


def _is_tightly_cropped(image: Image.Image) -> bool:
    """Whether strokes on plain paper run from edge to edge, as no table, shadow or rule does."""
    away = _away_from_border_colour(thumbnail(image, min(200, max(image.size))))
    strongest = away.max()
    ink = away > strongest / 3
    if strongest < 40 or ((away > 0.12 * strongest) & (away < 0.6 * strongest)).mean() > 0.25:
        return False
    pieces, count = ndimage.label(ink, np.ones((3, 3)))
    areas = np.bincount(pieces.ravel())[1:]
    # One side that is all "ink" is a strip of shadow, unless the same piece reaches the others.
    whole_side = max(side.mean() for side in sides(ink)) > 0.8
    main = np.isin(pieces, np.flatnonzero(areas >= areas.max() / (1 if whole_side else 15)) + 1)
    spans = np.array(crop(main).shape) / ink.shape
    on_border = border(ink).mean() / ink.mean()
    middle = main[tuple(slice(side // 3, side - side // 3) for side in main.shape)]
    is_frame = on_border > 4 and not (whole_side and middle.any())
    fills = spans.min() > 0.9 and not is_frame
    broad = ndimage.minimum_filter(ink, max(ink.shape) * 2 // 5 + 1, mode="constant").any()
    ruled = min(ndimage.label(away[:, column] > strongest / 8)[1] for column in (0, -1)) >= 3
    return bool(fills and not broad and not ruled and count < 25)
