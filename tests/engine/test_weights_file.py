import numpy as np
import pytest
import safetensors.numpy
from hypothesis import given
from hypothesis import strategies as st

from model import weights_file
from model.errors import InputError
from model.files import atomic_write
from tests.running import ROOT

# Written by the first release. It must open, as it is, in every later one.
FORMAT_1 = ROOT / "tests/files/format-1.safetensors"
CONTENT = FORMAT_1.read_bytes()


def test_format_1_opens_whole():
    model = weights_file.load(FORMAT_1)
    assert (model.labels, model.kind.name, model.note) == (
        ("0", "1", "7"),
        "drawing",
        "A small model for the tests.",
    )
    assert model.recipe["seed"] == 0 and model.scores["MNIST test pictures"]["count"] == 3143
    ramp = np.arange(784, dtype=np.float32) % 256
    np.testing.assert_allclose(model.read(ramp).logits, [-1.9584, -5.3953, 3.1418], atol=1e-3)


def test_the_same_model_gives_the_same_bytes(tmp_path):
    weights_file.save(weights_file.load(FORMAT_1), tmp_path / "copy")
    assert (tmp_path / "copy").read_bytes() == CONTENT


@given(st.integers(0, len(CONTENT) - 1), st.integers(0, 255), st.booleans())
def test_any_damage_is_refused_or_harmless(tmp_path_factory, place, value, cut):
    path = tmp_path_factory.getbasetemp() / "damaged"
    path.write_bytes(CONTENT[:place] + (b"" if cut else bytes([value]) + CONTENT[place + 1 :]))
    try:
        values = weights_file.load(path).network.values
    except InputError as error:
        assert str(path) in str(error) and "\n" not in str(error)
    else:
        np.testing.assert_array_equal(values, weights_file.load(FORMAT_1).network.values)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (safetensors.numpy.save({"w": np.zeros(3)}), "not a Digitlens model"),
        (CONTENT.replace(b'format\\": 1', b'format\\": 2'), "newer Digitlens"),
        (CONTENT[:-1] + b"\x00", "checksum"),
        (b"", "damaged"),
    ],
    ids=["foreign", "newer", "one byte", "empty"],
)
def test_refusals_name_the_cause(tmp_path, content, cause):
    (tmp_path / "file").write_bytes(content)
    with pytest.raises(InputError, match=cause):
        weights_file.load(tmp_path / "file")


@pytest.mark.parametrize(
    ("trouble", "raised"),
    [(KeyboardInterrupt(), KeyboardInterrupt), (OSError(28, "Full"), InputError)],
)
def test_a_save_that_stops_halfway_leaves_the_old_file(tmp_path, trouble, raised):
    (tmp_path / "model").write_bytes(b"old")
    with pytest.raises(raised), atomic_write(tmp_path / "model") as file:
        file.write(b"half")
        raise trouble
    assert [each.read_bytes() for each in tmp_path.iterdir()] == [b"old"]
