"""Slow work, done once on a background thread while the server goes on answering."""

import asyncio
from collections.abc import Callable
from concurrent.futures import Executor
from typing import Generic, TypeVar

from model.evaluation import Progress

Result = TypeVar("Result")

PATIENCE = 0.25  # seconds that a request waits before it is told the progress instead


class StillWorkingError(Exception):
    """Answered as 202 with the progress: ask again."""

    def __init__(self, progress: float) -> None:
        self.progress = progress


class Job(Generic[Result]):
    def __init__(self, pool: Executor, work: Callable[[Progress], Result]) -> None:
        self.progress = 0.0
        self.future = pool.submit(work, self._report)

    async def result(self) -> Result:
        if not self.future.done():
            waiter = asyncio.wrap_future(self.future)
            waiter.add_done_callback(lambda done: done.cancelled() or done.exception())
            await asyncio.wait([waiter], timeout=PATIENCE)
        if not self.future.done() or self.future.cancelled():
            raise StillWorkingError(self.progress)
        return self.future.result()

    def _report(self, share: float) -> None:
        self.progress = share
