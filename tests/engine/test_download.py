import hashlib
import threading
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from model.data.download import download
from model.data.sets import MNIST
from model.errors import InputError

CONTENT = bytes(range(256)) * 400


class Mirror(BaseHTTPRequestHandler):
    """The first part of the path says how to behave."""

    def do_GET(self):
        manner = self.path.split("/")[1]
        self.send_response({"forbidden": 403, "moved": 302}.get(manner, 200))
        self.send_header("Location", "/good/file.gz")
        self.send_header("Content-Type", "text/html" if manner == "page" else "application/gzip")
        self.send_header("Content-Length", str(len(CONTENT)))
        self.end_headers()
        whole = CONTENT[::-1] if manner == "wrong" else CONTENT
        self.wfile.write(whole[:1000] if manner in ("cut", "stall") else whole)
        if manner == "stall":
            self.rfile.read(1)  # until the client gives up

    def log_message(self, *arguments):
        pass


@pytest.fixture(scope="module")
def served_by():
    with ThreadingHTTPServer(("127.0.0.1", 0), Mirror) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield lambda *manners: replace(
            MNIST,
            mirrors=tuple(f"http://127.0.0.1:{server.server_port}/{each}/" for each in manners),
            files={"file.gz": hashlib.sha256(CONTENT).hexdigest()},
        )
        server.shutdown()


def unwatched(*progress):
    pass


@pytest.mark.parametrize(
    ("manner", "cause"),
    [
        ("forbidden", "403"),
        ("page", "web page"),
        ("cut", "cut the file off"),
        ("stall", "stopped answering"),
        ("wrong", "checksum"),
    ],
)
def test_a_bad_mirror_leaves_nothing_and_the_next_is_tried(served_by, tmp_path, manner, cause):
    with pytest.raises(InputError, match=cause):
        download(served_by(manner), tmp_path, unwatched, patience=0.5)
    assert not list((tmp_path / "mnist").iterdir())
    folder = download(served_by(manner, "moved"), tmp_path, unwatched, patience=0.5)
    assert [file.read_bytes() for file in folder.iterdir()] == [CONTENT]


def test_progress_is_told_and_a_whole_file_is_not_fetched_again(served_by, tmp_path):
    told = []
    download(served_by("good"), tmp_path, lambda *progress: told.append(progress))
    assert told[-1] == ("file.gz", len(CONTENT), len(CONTENT))
    assert (
        download(served_by("forbidden"), tmp_path, unwatched) / "file.gz"
    ).read_bytes() == CONTENT


def test_what_a_killed_download_left_is_swept_away(served_by, tmp_path):
    (tmp_path / "mnist").mkdir()
    (tmp_path / "mnist/.file.gz.partial-0000").write_bytes(CONTENT[:9])
    assert [file.name for file in download(served_by("good"), tmp_path, unwatched).iterdir()] == [
        "file.gz"
    ]
