"""One run, seen from the server: wait in line, start a worker process, pass on what it says."""

import asyncio
import subprocess
import sys
import time
from collections.abc import AsyncGenerator, AsyncIterator
from contextlib import aclosing
from pathlib import Path

import orjson

from app.settings import Settings
from app.training.plan import Plan
from app.training.queue import Queue

TIME_LIMIT = 180  # seconds
TICK = 0.4
# On Windows. Elsewhere this is 0, and the worker lowers its own priority.
LOW_PRIORITY = getattr(subprocess, "BELOW_NORMAL_PRIORITY_CLASS", 0)


async def events(plan: Plan, queue: Queue, settings: Settings) -> AsyncIterator[bytes]:
    """If the visitor hangs up, this generator is cancelled, and its exits end the run."""
    try:
        with queue.ticket() as ticket:
            while place := queue.place(ticket):
                yield _event(orjson.dumps({"type": "waiting", "place": place}))
                await asyncio.sleep(TICK)
                ticket.touch()
            async with aclosing(_run(plan, ticket, settings)) as run:
                async for event in run:
                    yield event
    except OSError as error:
        yield _failure(f"The server could not start the run: {error.strerror}.")


async def _run(plan: Plan, ticket: Path, settings: Settings) -> AsyncGenerator[bytes]:
    # -P keeps the current folder, which may hold someone's own app.py, off the import path.
    command = [sys.executable, "-P", "-m", "app.training.worker"]
    command += [str(settings.data), str(settings.runs_folder)]
    deadline = time.monotonic() + TIME_LIMIT
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, creationflags=LOW_PRIORITY
    ) as worker:
        assert worker.stdin and worker.stdout
        try:
            await asyncio.to_thread(worker.stdin.write, plan.model_dump_json().encode())
            worker.stdin.close()
            line = asyncio.create_task(asyncio.to_thread(worker.stdout.readline))
            while time.monotonic() < deadline:
                ticket.touch()
                if not (await asyncio.wait([line], timeout=TICK))[0]:
                    continue
                if not line.result():
                    if await asyncio.to_thread(worker.wait):
                        yield _failure("The run was ended on the server.")
                    return
                yield _event(line.result().strip())
                line = asyncio.create_task(asyncio.to_thread(worker.stdout.readline))
            yield _failure(f"The run passed the limit of {TIME_LIMIT} seconds. Try less data.")
        finally:
            worker.kill()


def _failure(message: str) -> bytes:
    return _event(orjson.dumps({"type": "failed", "message": message}))


def _event(json: bytes) -> bytes:
    return b"data: " + json + b"\n\n"
