"""The line for training. It is a folder of ticket files, so that all workers share one line."""

import secrets
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

MOST_TICKETS = 60
ABANDONED_AFTER = 10  # seconds untouched: its server was killed


class Queue:
    def __init__(self, folder: Path, runs_at_once: int) -> None:
        self.folder, self.runs_at_once = folder, runs_at_once

    def is_full(self) -> bool:
        return len(self._tickets()) >= MOST_TICKETS

    @contextmanager
    def ticket(self) -> Iterator[Path]:
        """A place in the line. Its holder must touch it every few seconds."""
        self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        ticket = self.folder / f"{time.time_ns()}-{secrets.token_hex(4)}.ticket"
        ticket.touch()
        try:
            yield ticket
        finally:
            ticket.unlink(missing_ok=True)

    def place(self, ticket: Path) -> int:
        """0 when it is this ticket's turn, 1 when it is next, and so on."""
        ahead = sum(other < ticket for other in self._tickets())
        return max(0, ahead + 1 - self.runs_at_once)

    def _tickets(self) -> list[Path]:
        live = []
        for ticket in self.folder.glob("*.ticket"):
            with suppress(FileNotFoundError):  # another worker got there first
                if time.time() - ticket.stat().st_mtime > ABANDONED_AFTER:
                    ticket.unlink()
                else:
                    live.append(ticket)
        return live
