"""A throwaway PostgreSQL, and nginx as docs/nginx.conf sets it up."""

import os
import re
import shutil
import signal
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

import pytest

from tests.running import ROOT, answers, eventually, free_port


@contextmanager
def postgres():
    """Yields the folder of its socket. It listens on no port."""
    places = [shutil.which("initdb"), *Path("/usr/lib/postgresql").glob("*/bin/initdb")]
    if not (initdb := next(filter(None, places), None)):
        pytest.skip("PostgreSQL is not installed.")
    programs = Path(initdb).resolve().parent
    with tempfile.TemporaryDirectory() as folder:
        options = {"cwd": folder, "stdout": subprocess.DEVNULL}
        if os.geteuid() == 0:  # it refuses to run as root
            shutil.chown(folder, "nobody")
            options["user"] = "nobody"
        subprocess.run(
            [initdb, "-D", "data", "-U", "digitlens", "-A", "trust", "-E", "UTF8", "--no-sync"],
            check=True,
            env={"LC_ALL": "C"},
            **options,
        )
        serve = [programs / "postgres", "-D", "data", "-k", folder, "-h", "", "-p", "5432", "-F"]
        ready = [programs / "pg_isready", "-q", "-h", folder, "-p", "5432", "-U", "digitlens"]
        with subprocess.Popen(serve, stderr=subprocess.DEVNULL, **options) as process:
            try:
                eventually(lambda: subprocess.run(ready).returncode == 0)
                yield folder
            finally:
                process.send_signal(signal.SIGINT)  # without waiting for clients to leave


@contextmanager
def nginx(folder, first, second):
    """In front of two servers. Yields its port; the site is at /digitlens/."""
    if not shutil.which("nginx"):
        pytest.skip("nginx is not installed.")
    port = free_port()
    ports = {"8001": first.port, "8002": second.port, "8080": f"127.0.0.1:{port}"}
    site = (ROOT / "docs/nginx.conf").read_text()
    site = re.sub("|".join(ports), lambda found: str(ports[found[0]]), site)
    uses = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    folders = "".join(f"{use}_temp_path {use};" for use in uses)
    (folder / "nginx.conf").write_text(
        "daemon off; master_process off; pid pid; events {} "
        f"http {{ access_log access.log; {folders} {site} }}"
    )
    with subprocess.Popen(["nginx", "-p", folder, "-c", "nginx.conf", "-e", "log"]) as process:
        try:
            eventually(lambda: answers(f"http://127.0.0.1:{port}/digitlens/healthz"))
            yield port
        finally:
            process.terminate()
