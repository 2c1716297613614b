"""Runs the real `digitlens` command, for the tests and the benchmarks."""

import os
import socket
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import httpx

ROOT = Path(__file__).parent.parent
PICTURES = ROOT / "tests/files/pictures"
DIGITLENS = [sys.executable, "-P", "-c", "from app.cli import main; main()"]


def digitlens(*arguments, env=None, **options):
    result = subprocess.run(
        [*DIGITLENS, *map(str, arguments)],
        capture_output=True,
        encoding="utf-8",
        timeout=600,
        env={**os.environ, **(env or {})},
        **options,
    )
    assert "Traceback" not in result.stderr, result.stderr
    return result


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def eventually(condition, seconds=30):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "It never came true."
        time.sleep(0.02)
    return result


def answers(url):
    try:
        return httpx.get(url, trust_env=False, verify=False).is_success
    except httpx.TransportError:
        return False


def settled(send):
    """Asks again for as long as the server says that it is still working."""
    while (response := send()).status_code == 202:
        assert 0 <= response.json()["progress"] <= 1
    return response


class Server:
    def __init__(self, *arguments, command=DIGITLENS, **options):
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}/"
        self.command = [*command, "--no-browser", "--port", str(self.port), *map(str, arguments)]
        self.options = options
        self.output = ""

    def start(self):
        self.log = tempfile.TemporaryFile()  # noqa: SIM115 - closed by stop()
        self.process = subprocess.Popen(
            self.command, stdout=self.log, stderr=self.log, **self.options
        )
        try:
            eventually(lambda: self.process.poll() is not None or answers(f"{self.url}healthz"))
        except AssertionError:
            self.stop(kill=True)
        if self.process.poll() is not None:
            self.stop()
            raise AssertionError(self.output)
        return self

    def stop(self, kill=False):
        self.process.kill() if kill else self.process.terminate()
        self.process.wait(20)
        if not self.log.closed:
            with self.log:
                self.log.seek(0)
                self.output += self.log.read().decode()

    __enter__ = start

    def __exit__(self, *error):
        self.stop()
