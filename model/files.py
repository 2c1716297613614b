"""Writing files so that nobody ever finds half of one."""

import glob
import secrets
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from os import fsync
from pathlib import Path
from typing import BinaryIO

from model.errors import WriteError

PARTIAL = ".partial-"


@contextmanager
def atomic_write(path: Path) -> Iterator[BinaryIO]:
    """Yields a hidden file beside `path`, which takes its place only once it is whole."""
    with _partial(path) as partial:
        with partial.open("wb") as file:
            yield file
            file.flush()
            fsync(file.fileno())
        partial.replace(path)


def prove_writable(path: Path, size: int = 0) -> None:
    """Writes `size` bytes beside `path` and removes them, so that long work can fail first."""
    with _partial(path) as partial:
        with suppress(FileNotFoundError):
            path.stat()  # refuses a name that is too long
        partial.write_bytes(bytes(size))


@contextmanager
def _partial(path: Path) -> Iterator[Path]:
    prefix = f".{path.name[:50]}{PARTIAL}"
    partial = path.with_name(prefix + secrets.token_hex(4))
    try:
        for other in path.parent.glob(f"{glob.escape(prefix)}*"):
            with suppress(OSError), _claimed(other):  # then its writer was killed
                other.unlink()
        with ExitStack() as claim:
            # Some network drives have no locks. Nothing is swept there, so nothing is lost.
            with suppress(OSError):
                claim.enter_context(_claimed(partial))
            yield partial
    except OSError as error:
        raise WriteError(path, error) from error
    finally:
        with suppress(OSError):
            partial.unlink()


@contextmanager
def _claimed(path: Path) -> Iterator[None]:
    """Raises OSError if a living writer has the file."""
    if sys.platform == "win32":  # which itself refuses to delete an open file
        yield
        return
    import fcntl

    with path.open("ab") as file:
        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        yield
