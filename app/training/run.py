"""One run, seen from the server: wait in line, start a worker process, pass on what it says."""

import asyncio
import subprocess
import sys
import time
from collections.abc import AsyncGenerator, AsyncIterator, Iterator
from contextlib import aclosing, contextmanager
from functools import partial
from pathlib import Path
from subprocess import PIPE, Popen
from threading import Event

import orjson

from app.settings import Settings
from app.training.plan import Plan
from app.training.queue import Queue

TIME_LIMIT = 180  # seconds
TICK = 0.4
# On Windows. Elsewhere this is 0, and the worker lowers its own priority.
LOW_PRIORITY = getattr(subprocess, "BELOW_NORMAL_PRIORITY_CLASS", 0)


async def events(
    plan: Plan, queue: Queue, settings: Settings, stopping: Event
) -> AsyncIterator[bytes]:
    """If the visitor hangs up, this generator is cancelled, and its exits end the run."""
    try:
        with queue.ticket() as ticket:
            async with aclosing(_wait_then_run(plan, queue, ticket, settings)) as run:
                async for event in run:
                    if stopping.is_set():
                        yield _failure("The server is stopping, which ends the run.")
                        return
                    ticket.touch()
                    yield event
    except OSError as error:
        yield _failure(f"The server could not start the run: {error.strerror}.")


async def _wait_then_run(
    plan: Plan, queue: Queue, ticket: Path, settings: Settings
) -> AsyncGenerator[bytes]:
    """Yields something at least once a tick."""
    while place := queue.place(ticket):
        yield _event(orjson.dumps({"type": "waiting", "place": place}))
        await asyncio.sleep(TICK)

    deadline = time.monotonic() + TIME_LIMIT
    with _worker(settings) as worker:
        assert worker.stdout
        in_thread = partial(asyncio.get_running_loop().run_in_executor, None)
        await in_thread(_hand_over, plan, worker)
        line = in_thread(worker.stdout.readline)
        try:
            while time.monotonic() < deadline:
                await asyncio.wait([line], timeout=TICK)
                if not line.done():
                    yield b""
                elif line.result():
                    yield _event(line.result().strip())
                    line = in_thread(worker.stdout.readline)
                else:
                    if await in_thread(worker.wait):
                        yield _failure("The run was ended on the server.")
                    return
            yield _failure(f"The run passed the limit of {TIME_LIMIT} seconds. Try less data.")
        finally:
            line.cancel()


@contextmanager
def _worker(settings: Settings) -> Iterator[Popen[bytes]]:
    # -P keeps the current folder, which may hold someone's own app.py, off the import path.
    command = [sys.executable, "-P", "-m", "app.training.worker"]
    command += [str(settings.data), str(settings.runs_folder)]
    with Popen(command, stdin=PIPE, stdout=PIPE, creationflags=LOW_PRIORITY) as worker:
        try:
            yield worker
        finally:
            worker.kill()


def _hand_over(plan: Plan, worker: Popen[bytes]) -> None:
    assert worker.stdin
    with worker.stdin:
        worker.stdin.write(plan.model_dump_json().encode())


def _failure(message: str) -> bytes:
    return _event(orjson.dumps({"type": "failed", "message": message}))


def _event(json: bytes) -> bytes:
    return b"data: " + json + b"\n\n"
