"""Where the pages and the shipped weights are."""

from pathlib import Path

_PACKAGE = Path(__file__).parent
# A wheel holds them inside this package; a checkout holds them beside it.
_ROOT = _PACKAGE if (_PACKAGE / "templates").is_dir() else _PACKAGE.parent

STATIC = _ROOT / "static"
TEMPLATES = _ROOT / "templates"
WEIGHTS = _ROOT / "weights"
