import gzip
import io
import struct
import tarfile
import zipfile

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays

from model.data.formats import read_cifar, read_idx, read_unipen
from model.data.sets import CIFAR10, MNIST, PENDIGITS, SAMPLES
from model.errors import InputError, NotFoundError


def idx(array):
    return (
        struct.pack(f">3sB{array.ndim}I", b"\0\0\x08", array.ndim, *array.shape) + array.tobytes()
    )


def unipen(digits):
    lines = [".INCLUDE made-up.doc"]
    for digit, writer, strokes in digits:
        lines += [f'.SEGMENT DIGIT 0 ? "{digit}"', f".COMMENT {digit} {writer} 1"]
        for stroke in strokes:
            lines += [".PEN_DOWN", *(f" {x}  {y}" for x, y in stroke), ".PEN_UP", ".DT 100", ""]
    return "\n".join(lines).encode()


def compress(content):
    """Unix `compress`, in its simplest valid form: a nine-bit code for each of under 255 bytes."""
    codes = sum(byte << (9 * place) for place, byte in enumerate(content))
    return b"\x1f\x9d\x90" + codes.to_bytes((9 * len(content) + 7) // 8, "little")


@given(arrays(np.uint8, array_shapes(max_dims=3)), st.integers(1, 20))
def test_idx_round_trip_and_cut(array, cut):
    np.testing.assert_array_equal(read_idx(idx(array)), array)
    with pytest.raises(ValueError):
        read_idx(idx(array)[:-cut])


@given(st.integers(1, 3), st.integers(0, 1000))
def test_cifar_round_trip(count, seed):
    pictures = np.random.default_rng(seed).integers(256, size=(count, 32, 32, 3), dtype=np.uint8)
    content = b"".join(bytes([n]) + p.transpose(2, 0, 1).tobytes() for n, p in enumerate(pictures))
    found, labels = read_cifar(content)
    assert np.array_equal(found, pictures) and labels.tolist() == list(range(count))


points = st.lists(st.tuples(st.integers(0, 500), st.integers(0, 500)), min_size=1, max_size=5)
pen_digits = st.tuples(
    st.integers(0, 9), st.integers(1, 30), st.lists(points, min_size=1, max_size=3)
)


@given(st.lists(pen_digits, min_size=1, max_size=3), st.booleans())
def test_unipen_round_trip_turns_y_down(digits, from_windows):
    content = unipen(digits)
    if from_windows:
        content = b"\xef\xbb\xbf" + content.replace(b"\n", b"\r\n")
    for found, (digit, writer, strokes) in zip(read_unipen(content), digits, strict=True):
        assert (found.digit, found.writer) == (digit, writer)
        assert found.strokes == [[(x / 500, 1 - y / 500) for x, y in each] for each in strokes]


@pytest.mark.parametrize("read", [read_idx, read_cifar, read_unipen])
@given(
    st.sampled_from([b"", b"\0\0\x08", b".COMMENT 1 1 1\n", b".PEN_DOWN\n"]), st.binary(max_size=40)
)
def test_readers_refuse_junk(read, start, junk):
    try:
        result = read(start + junk)
    except ValueError:
        return
    assert read is read_idx and idx(result) == start + junk


@pytest.mark.parametrize("rename", [str, lambda name: name.replace("-idx", ".idx")])
def test_mnist_unpacked_by_hand(tmp_path, rename):
    (tmp_path / "mnist").mkdir()
    for file in (SAMPLES / "mnist").glob("t10k*"):
        (tmp_path / "mnist" / rename(file.stem)).write_bytes(gzip.decompress(file.read_bytes()))
    assert MNIST.load(tmp_path, "test").labels[:5].tolist() == [7, 2, 1, 0, 4]


def test_cifar_from_its_archive(tmp_path):
    (tmp_path / "cifar10").mkdir()
    with tarfile.open(tmp_path / "cifar10/cifar-10-binary.tar.gz", "w:gz") as archive:
        for name in ["test_batch", *(f"data_batch_{n}" for n in range(1, 6))]:
            archive.add(SAMPLES / "cifar10/test_batch.bin", f"cifar-10-batches-bin/{name}.bin")
    training = CIFAR10.load(tmp_path, "train")
    assert training.pictures.shape == (100, 32, 32, 3) and training.pictures.dtype == np.uint8
    assert training.classes[CIFAR10.load(tmp_path, "test").labels[0]] == "cat"


def test_pendigits_from_its_zip_is_split_by_writer(tmp_path):
    content, packed = (
        unipen([(1, 25, [[(9, 0), (9, 400)]]), (7, 26, [[(0, 90), (90, 90), (9, 0)]])]),
        io.BytesIO(),
    )
    with zipfile.ZipFile(packed, "w") as archive:
        archive.writestr("pendigits-orig.tra.Z", compress(content))
    (tmp_path / "pendigits").mkdir()
    (tmp_path / "pendigits" / next(iter(PENDIGITS.files))).write_bytes(packed.getvalue())
    assert [PENDIGITS.load(tmp_path, part).labels.tolist() for part in ("train", "test")] == [
        [1],
        [7],
    ]


def test_missing_and_damaged_sets_name_the_command(tmp_path):
    with pytest.raises(NotFoundError, match="digitlens download cifar10"):
        CIFAR10.load_or_samples(tmp_path, "train")
    (tmp_path / "mnist").mkdir()
    (tmp_path / "mnist/t10k-images-idx3-ubyte.gz").write_text("<html>")
    with pytest.raises(InputError, match=r"is damaged.*digitlens download mnist"):
        MNIST.load_or_samples(tmp_path, "test")
