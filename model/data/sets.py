"""The public data sets: where they come from, and how their files become labelled pictures."""

import gzip
import io
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import numpy as np

from model.arrays import Bytes
from model.data.formats import PenDigit, read_cifar, read_idx, read_unipen
from model.data.labelled import Labelled
from model.errors import InputError, NotFoundError
from model.inputs import DRAWING, GARMENT, PHOTO, InputKind
from model.strokes import rasterize

Part = Literal["train", "test"]

SAMPLES = Path(__file__).parent.parent / "samples"
DIGITS = tuple("0123456789")
FIRST_HELD_OUT_WRITER = 26


@dataclass(frozen=True, eq=False)
class DataSet:
    name: str
    title: str
    classes: tuple[str, ...]
    kind: InputKind
    mirrors: tuple[str, ...]
    files: dict[str, str]  # name and SHA-256 of each file to download
    read: Callable[[Path, Part], tuple[Bytes, Bytes]]  # pictures and labels from the set's folder

    def load(self, root: Path, part: Part) -> Labelled:
        """One part of the full set, from its folder under `root`."""
        try:
            pictures, labels = self.read(root / self.name, part)
        except FileNotFoundError:
            advice = f"Get it with: digitlens download {self.name}"
            raise NotFoundError(
                f"{self.title} is not in {root}. {advice}",
                public=f"{self.title} is not on the server. {advice}",
            ) from None
        fits = pictures.shape == (labels.size, *self.kind.picture_shape) and labels.ndim == 1
        if not fits or not labels.size or labels.max() >= len(self.classes):
            raise InputError(
                f"The files in {root / self.name} are not {self.title}'s.",
                public=f"The server's files of {self.title} are not {self.title}'s.",
            )
        title = f"{self.title} {'training' if part == 'train' else 'test'} pictures"
        return Labelled(pictures, labels.astype(np.intp), self.classes, self.kind, title)

    def load_or_samples(self, root: Path, part: Part) -> Labelled:
        """The same, or failing that the pictures of it that ship with Digitlens."""
        try:
            return self.load(root, part)
        except NotFoundError as missing:
            try:
                return self.load(SAMPLES, part)
            except NotFoundError:
                raise missing from None


@contextmanager
def _reading(folder: Path, *names: str) -> Iterator[Path]:
    """Yields the first of these files that exists, and blames it if reading it fails."""
    path = next((folder / name for name in names if (folder / name).is_file()), None)
    if path is None:
        raise FileNotFoundError
    try:
        yield path
    except (
        ValueError, KeyError, EOFError, OSError, zlib.error, tarfile.TarError, zipfile.BadZipFile
    ) as error:  # fmt: skip
        advice = f"Delete it and run: digitlens download {folder.name}"
        raise InputError(
            f"{path} is damaged ({error}). {advice}",
            public=f"The server's {path.name} is damaged. {advice}",
        ) from error


def _read_mnist_layout(folder: Path, part: Part) -> tuple[Bytes, Bytes]:
    def read(name: str) -> Bytes:
        # Some browsers unpack a download, and some unpackers use the name stored inside it.
        with _reading(folder, f"{name}.gz", name, name.replace("-idx", ".idx")) as path:
            content = path.read_bytes()
            return read_idx(gzip.decompress(content) if path.suffix == ".gz" else content)

    prefix = "train" if part == "train" else "t10k"
    return read(f"{prefix}-images-idx3-ubyte")[..., None], read(f"{prefix}-labels-idx1-ubyte")


def _read_cifar10(folder: Path, part: Part) -> tuple[Bytes, Bytes]:
    def read(batch: str) -> tuple[Bytes, Bytes]:
        member = f"cifar-10-batches-bin/{batch}.bin"
        with _reading(folder, member, f"{batch}.bin", *CIFAR10.files) as path:
            if path.suffix == ".bin":
                return read_cifar(path.read_bytes())
            with tarfile.open(path, "r|gz") as archive:
                found = next((entry for entry in archive if entry.name == member), None)
                file = archive.extractfile(found) if found else None
                return read_cifar(file.read() if file else b"")

    names = [f"data_batch_{n}" for n in range(1, 6)] if part == "train" else ["test_batch"]
    pictures, labels = zip(*map(read, names), strict=True)
    return np.concatenate(pictures), np.concatenate(labels)


def pen_digits(folder: Path, part: Part) -> list[PenDigit]:
    """Pendigits' training file, split by writer. Its last five writers stand in for strangers."""
    from unlzw3 import unlzw

    name = "pendigits-orig.tra"
    with _reading(folder, name, f"{name}.Z", *PENDIGITS.files) as path:
        content = path.read_bytes()
        if path.suffix == ".zip":
            content = zipfile.ZipFile(io.BytesIO(content)).read(f"{name}.Z")
        digits = read_unipen(content if path.name == name else unlzw(content))
    return [each for each in digits if (each.writer < FIRST_HELD_OUT_WRITER) == (part == "train")]


def pen_pictures(digits: list[PenDigit]) -> Bytes:
    return np.array([rasterize(each.strokes) for each in digits], np.uint8)[..., None]


def _read_pendigits(folder: Path, part: Part) -> tuple[Bytes, Bytes]:
    digits = pen_digits(folder, part)
    return pen_pictures(digits), np.array([each.digit for each in digits], np.uint8)


MNIST = DataSet(
    "mnist",
    "MNIST",
    DIGITS,
    DRAWING,
    (
        "https://ossci-datasets.s3.amazonaws.com/mnist/",
        "https://storage.googleapis.com/cvdf-datasets/mnist/",
    ),
    {
        "train-images-idx3-ubyte.gz": "440fcabf73cc546fa21475e81ea370265605f56be210a4024d2ca8f203523609",
        "train-labels-idx1-ubyte.gz": "3552534a0a558bbed6aed32b30c495cca23d567ec52cac8be1a0730e8010255c",
        "t10k-images-idx3-ubyte.gz": "8d422c7b0a1c1c79245a5bcf07fe86e33eeafee792b84584aec276f5a2dbc4e6",
        "t10k-labels-idx1-ubyte.gz": "f7ae60f92e00ec6debd23a6088c31dbd2371eca3ffa0defaefb259924204aec6",
    },
    _read_mnist_layout,
)
FASHION_MNIST = DataSet(
    "fashion-mnist",
    "Fashion-MNIST",
    ("T-shirt", "trousers", "pullover", "dress", "coat", "sandal", "shirt", "sneaker", "bag", "boot"),
    GARMENT,
    (
        "https://raw.githubusercontent.com/zalandoresearch/fashion-mnist/master/data/fashion/",
        "http://fashion-mnist.s3-website.eu-central-1.amazonaws.com/",
    ),
    {
        "train-images-idx3-ubyte.gz": "3aede38d61863908ad78613f6a32ed271626dd12800ba2636569512369268a84",
        "train-labels-idx1-ubyte.gz": "a04f17134ac03560a47e3764e11b92fc97de4d1bfaf8ba1a3aa29af54cc90845",
        "t10k-images-idx3-ubyte.gz": "346e55b948d973a97e58d2351dde16a484bd415d4595297633bb08f03db6a073",
        "t10k-labels-idx1-ubyte.gz": "67da17c76eaffca5446c3361aaab5c3cd6d1c2608764d35dfb1850b086bf8dd5",
    },
    _read_mnist_layout,
)  # fmt: skip
CIFAR10 = DataSet(
    "cifar10",
    "CIFAR-10",
    ("airplane", "automobile", "bird", "cat", "deer", "dog", "frog", "horse", "ship", "truck"),
    PHOTO,
    ("https://www.cs.toronto.edu/~kriz/",),
    {"cifar-10-binary.tar.gz": "c4a38c50a1bc5f3a1c5537f2155ab9d68f9f25eb1ed8d9ddda3db29a59bca1dd"},
    _read_cifar10,
)
PENDIGITS = DataSet(
    "pendigits",
    "Pendigits",
    DIGITS,
    DRAWING,
    ("https://archive.ics.uci.edu/static/public/81/",),
    {
        "pen+based+recognition+of+handwritten+digits.zip": "1e02bea023613c2b11c9492f6f34caf975420455934f3527d270cee9a1f03b64"
    },
    _read_pendigits,
)

DATA_SETS = {each.name: each for each in (MNIST, FASHION_MNIST, CIFAR10, PENDIGITS)}
