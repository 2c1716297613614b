"""Writing files so that nobody ever finds half of one."""

import glob
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from os import fsync
from pathlib import Path
from typing import BinaryIO

from model.errors import InputError


@contextmanager
def atomic_write(path: Path) -> Iterator[BinaryIO]:
    """Yields a hidden file beside `path`, which takes its place only once it is whole."""
    prefix = f".{path.name[:50]}.partial-"
    partial = path.with_name(prefix + secrets.token_hex(4))
    try:
        for leftover in path.parent.glob(f"{glob.escape(prefix)}*"):  # of a killed process
            leftover.unlink(missing_ok=True)
        with partial.open("xb") as file:
            yield file
            file.flush()
            fsync(file.fileno())
        partial.replace(path)
    except OSError as error:
        raise InputError(f"Could not write {path}: {error.strerror}.") from error
    finally:
        partial.unlink(missing_ok=True)
