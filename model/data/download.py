"""Fetches a data set's files. One is in the folder only once it is whole and its checksum right."""

import hashlib
import ssl
from collections.abc import Callable
from pathlib import Path

import httpx
import socksio
import truststore

from model.data.sets import DataSet
from model.errors import InputError
from model.files import atomic_write

LARGEST_FILE = 200_000_000  # CIFAR-10 is 170 MB

Progress = Callable[[str, int, int | None], None]  # file name, bytes so far, bytes in all


class MirrorError(Exception):
    """One mirror failed; another may not."""


def download(data_set: DataSet, root: Path, progress: Progress, patience: float = 30) -> Path:
    """Returns the set's folder. `patience` is how many seconds of silence count as a stall."""
    folder = root / data_set.name
    folder.mkdir(parents=True, exist_ok=True)
    with _client(patience) as client:
        for name, checksum in data_set.files.items():
            path = folder / name
            if path.is_file() and hashlib.sha256(path.read_bytes()).hexdigest() == checksum:
                continue
            failures = []
            for mirror in data_set.mirrors:
                try:
                    _fetch(client, mirror + name, path, checksum, progress)
                    break
                except MirrorError as error:
                    failures.append(f"{httpx.URL(mirror).host} {error}")
            else:
                raise InputError(
                    f"Could not download {name}: {'; '.join(failures)}. "
                    f"Try again, or put the file in {folder} yourself."
                )
    return folder


def _client(patience: float) -> httpx.Client:
    # A school's filter signs with a certificate of its own, which only the system knows.
    trusted = truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    try:
        return httpx.Client(follow_redirects=True, timeout=patience, verify=trusted)
    except (ValueError, httpx.InvalidURL) as error:
        raise InputError(
            "The proxy in ALL_PROXY, HTTPS_PROXY or HTTP_PROXY cannot be used. "
            "Its address must start with http://, https://, socks5:// or socks5h://."
        ) from error


def _fetch(client: httpx.Client, url: str, path: Path, checksum: str, progress: Progress) -> None:
    digest = hashlib.sha256()
    try:
        # The sums are of the files as served, so nothing may be unpacked on the way.
        with client.stream("GET", url, headers={"Accept-Encoding": "identity"}) as response:
            if not response.is_success:
                raise MirrorError(f"answered {response.status_code} {response.reason_phrase}")
            if "html" in response.headers.get("Content-Type", ""):
                raise MirrorError("sent a web page in place of the file")
            size = int(response.headers.get("Content-Length", 0)) or None
            with atomic_write(path) as file:
                for chunk in response.iter_raw():
                    file.write(chunk)
                    digest.update(chunk)
                    progress(path.name, file.tell(), size)
                    if file.tell() > LARGEST_FILE:
                        raise MirrorError("sent far more than the file")
                if digest.hexdigest() != checksum:
                    raise MirrorError("sent a file with the wrong checksum")
    except httpx.TimeoutException as error:
        raise MirrorError("stopped answering") from error
    except (httpx.RemoteProtocolError, httpx.ReadError) as error:
        raise MirrorError("cut the file off") from error
    except (httpx.HTTPError, socksio.SOCKSError) as error:
        raise MirrorError(f"could not be reached ({error})") from error
