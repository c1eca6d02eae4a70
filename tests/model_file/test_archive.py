import hashlib
import json
import os
from typing import Annotated, NamedTuple

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from numpy.typing import NDArray

from mukam_live.arrays import Floats
from mukam_live.errors import ModelError, OutputError
from mukam_live.model_file import archive
from mukam_live.model_file.archive import read_archive, write_archive
from mukam_live.model_file.weights import flatten, rebuild


class Layer(NamedTuple):
    matrix: Annotated[NDArray[np.int8], "n 4"]
    bias: Annotated[Floats, "n"]
    gain: float

    def check(self):
        if self.gain <= 0:
            raise ValueError("the gain is not positive")


class Net(NamedTuple):
    layers: tuple[Layer, ...]
    name: str
    passes: int


def layer(rows):
    return Layer(np.arange(4 * rows, dtype=np.int8).reshape(4, rows).T, np.ones(rows, np.float32), 0.5)


NET = Net((layer(2), layer(3)), "nét", 3)


@pytest.fixture
def path(tmp_path):
    write_archive(tmp_path / "net.npz", "net", NET, {"seed": 1})
    return tmp_path / "net.npz"


def rewrite(path, header=(), **arrays):
    members = dict(np.load(path))
    members["header"] = np.frombuffer(json.dumps(json.loads(bytes(members["header"])) | dict(header)).encode(), "u1")
    np.savez(path, **members | arrays)


def test_weights_come_back_equal_frozen_and_ready_for_kernels(path):
    stored = read_archive(path)
    assert (stored.kind, stored.metadata) == ("net", {"seed": 1})
    assert stored.sha256 == hashlib.sha256(path.read_bytes()).hexdigest()
    net = stored.unpack(Net)
    np.testing.assert_equal(net, NET)
    for array in net.layers[1][:2]:
        assert (array.flags.c_contiguous, array.flags.writeable, array.ctypes.data % 64) == (True, False, 0)


def test_equal_weights_give_equal_bytes_on_another_day(path, monkeypatch):
    monkeypatch.setattr("time.time", lambda: 2e9)
    write_archive(path.with_name("again.npz"), "net", NET, {"seed": 1})
    assert path.with_name("again.npz").read_bytes() == path.read_bytes()


@pytest.mark.parametrize(
    ("name", "value", "message"),
    [
        ("layers.0.bias", np.ones(3, np.float32), r"has shape \(3,\), not \(n\) with n = 2"),
        ("layers.0.matrix", np.ones((2, 5), np.int8), r"not \(n, 4\)"),
        ("layers.0.matrix", np.ones(8, np.int8), r"has shape \(8,\)"),
        ("layers.0.bias", np.ones(2), "holds float64, not float32"),
        ("layers.0.bias", np.full(2, np.nan, np.float32), "not finite"),
        ("layers.0.bias", 1.0, "not an array"),
        ("layers.0.gain", float("inf"), "out of range"),
        ("layers.0.gain", -1.0, "the gain is not positive"),
        ("layers", 3, r"layers\.2\.matrix is missing"),
        ("passes", 2.5, "not of type int"),
    ],
)
def test_weights_that_a_kernel_could_trip_on_are_refused(name, value, message):
    with pytest.raises(ValueError, match=message):
        rebuild(Net, "net", dict(flatten(NET, "net")) | {f"net.{name}": value}, {})


def test_the_other_byte_order_loads(path):
    rewrite(path, **{"weights.layers.0.bias": np.ones(2, np.dtype(np.float32).newbyteorder())})
    bias = read_archive(path).unpack(Net).layers[0].bias
    assert (bias.dtype, bias.tolist()) == (np.float32, [1, 1])


def test_a_failed_write_keeps_the_old_model(path, monkeypatch):
    def full_disk(_):
        raise OSError(28, "No space left on device")

    before = path.read_bytes()
    with pytest.raises(OutputError, match="would not load"):
        write_archive(path, "net", NET._replace(passes="many"), {})
    monkeypatch.setattr(os, "fsync", full_disk)
    with pytest.raises(OutputError, match="No space left"):
        write_archive(path, "net", NET, {})
    assert (path.read_bytes(), list(path.parent.iterdir())) == (before, [path])


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda path: path.unlink(), "cannot read the model"),
        (lambda path: path.write_bytes(b""), "not a mukam-live model"),
        (lambda path: path.write_bytes(b"version https://git-lfs.github.com/spec/v1"), "git lfs pull"),
        (lambda path: path.write_bytes(path.read_bytes()[:500]), "damaged"),
        (lambda path: np.savez(path, x=np.ones(3)), "not a mukam-live model"),
        (lambda path: rewrite(path, {"version": 2}), "newer mukam-live"),
        (lambda path: rewrite(path, {"values": {}}), "not a usable net model"),
        (lambda path: rewrite(path, pickled=np.array([{}])), "allow_pickle"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(path, spoil, message):
    spoil(path)
    with pytest.raises(ModelError, match=message):
        read_archive(path).unpack(Net)


def test_the_size_limit_holds_for_unpacked_contents(path, monkeypatch):
    np.savez_compressed(path, x=np.zeros(10**5))
    monkeypatch.setattr(archive, "MOST_BYTES", 10**5)
    with pytest.raises(ModelError, match="over the limit"):
        read_archive(path)


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.integers(0, 10**4), st.integers(0, 7))
def test_a_flipped_bit_never_gives_other_weights(path, at, bit):
    content = bytearray(path.read_bytes())
    content[at % len(content)] ^= 1 << bit
    path.with_name("flipped.npz").write_bytes(content)
    try:
        net = read_archive(path.with_name("flipped.npz")).unpack(Net)
    except ModelError:
        return
    np.testing.assert_equal(net, NET)
