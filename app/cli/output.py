"""Writing to a terminal."""

import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click
from tqdm import tqdm

if TYPE_CHECKING:
    from model.data.folders import Reporter


def printable(text: object) -> str:
    """File and class names may hold control characters, which a terminal would obey."""
    return "".join(each if each.isprintable() else repr(each)[1:-1] for each in str(text))


def say(text: str = "") -> None:
    click.echo(printable(text))


def warn(text: str) -> None:
    tqdm.write(printable(text), file=sys.stderr)


def score_line(title: str, score: dict[str, float]) -> str:
    return f"{score['accuracy']:.2%} right on {score['count']:,} {title}"


def folder_reporter() -> "Reporter":
    from model.data.folders import Reporter  # brings in SciPy, which most commands do without

    def left_out(path: Path, reason: str) -> None:
        warn(f"Left out {path}: {reason}")

    return Reporter(lambda files: tqdm(files, "Reading", unit=" pictures", leave=False), left_out)


def check_writable(path: Path, force: bool) -> None:
    """Before the work, not after it."""
    if path.exists() and not force:
        raise click.ClickException(printable(f"{path} exists. Use --force to replace it."))
    if not os.access(path.parent, os.W_OK):
        raise click.ClickException(
            printable(f"{path.parent} is not a folder that can be written to.")
        )
