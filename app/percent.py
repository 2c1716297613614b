"""Percentages as people read them. static/js/lib/format.js follows the same rule."""

import math


def percent(probability: float) -> str:
    """Rounded, but never up to a challenge's threshold or to certainty."""
    rounded = math.floor(100 * probability + 0.5)
    flatters = rounded == 100 or (rounded in (80, 90) and 100 * probability <= rounded)
    return f"{rounded - flatters}%"
