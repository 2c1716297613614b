"""Keeps the work of a long run, however it ends."""

import secrets
import signal
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from threading import Event

from tqdm import tqdm

from app.cli.output import say, warn

INTERRUPTED = 130  # the exit status that shells use for Ctrl-C
# Ctrl-C, being told to stop, and a closed terminal (on Windows, Ctrl-Break).
STOPS = [
    getattr(signal, name)
    for name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK")
    if hasattr(signal, name)
]


@contextmanager
def deferring_stops() -> Iterator[Event]:
    """Meanwhile a signal only sets the event, so no number of them can cut into a save."""
    stop = Event()
    heeded = [each for each in STOPS if signal.getsignal(each) != signal.SIG_IGN]  # as under nohup
    before = {each: signal.signal(each, lambda *_: stop.set()) for each in heeded}
    try:
        yield stop
    finally:
        for each, handler in before.items():
            signal.signal(each, signal.SIG_IGN if stop.is_set() else handler)


def follow(
    steps: Iterable[float], total: int, every: int, check: Callable[[], str], stop: Event
) -> bool:
    """Takes the steps under a progress bar, and says whether it took them all."""
    taken, losses = 0, 0.0
    # An OSError is a terminal that has gone, which stops the run like a signal.
    with suppress(OSError), tqdm(None, "Training", total, unit=" steps") as bar:
        for taken, loss in enumerate(steps, start=1):
            losses += loss
            if taken % every == 0:
                bar.set_postfix_str(f"loss {losses / every:.3f}{check()}", refresh=False)
                losses = 0.0
            bar.update()
            if stop.is_set():
                break
    return taken == total


def keep(save: Callable[[Path], None], out: Path, force: bool, finished: bool) -> Path:
    """Saves to `out`, or beside it if that would lose a file: one that appeared meanwhile, or any
    at all if this run is unfinished."""
    path = out
    if out.exists() and not (force and finished):
        mark = "" if finished else "unfinished-"
        path = out.with_stem(f"{out.stem}-{mark}{secrets.token_hex(3)}")
    save(path)
    if not finished:
        warn("Stopped. Keeping the best model so far.")
    say(f"Saved {path}" + (f", and left {out} as it was" if path != out else ""))
    return path
