"""The .npz container of every model: a JSON header, then one array for each array among the weights."""

import hashlib
import io
import json
import os
import uuid
import zipfile
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from mukam_live.errors import ModelError, OutputError
from mukam_live.model_file.weights import flatten, rebuild

FORMAT_NAME = "mukam-live"
FORMAT_VERSION = 1
MOST_BYTES = 2 * 2**30
"""Of a file, and of its contents once unpacked."""

_HEADER, _ROOT = "header.npy", "weights"
Weights = TypeVar("Weights")


@dataclass(frozen=True, eq=False)
class Archive:
    path: Path
    kind: str
    metadata: dict[str, Any]
    sha256: str
    leaves: Mapping[str, Any] = field(repr=False)

    def unpack(self, weights_type: type[Weights]) -> Weights:
        """Checked weights, whose arrays are finite, read-only, C-contiguous and start on a cache line."""
        try:
            return rebuild(weights_type, _ROOT, self.leaves, {})
        except (ValueError, IndexError, ArithmeticError) as error:
            raise ModelError(f"{self.path} is not a usable {self.kind} model: {error}") from error


def shipped(name: str) -> Path:
    """A file of models/, which is inside the package in a wheel and beside it in a checkout."""
    package = Path(__file__).resolve().parents[1]
    return (package if (package / "models").is_dir() else package.parent) / "models" / name


def write_archive(path: str | Path, kind: str, weights: tuple[Any, ...], metadata: Mapping[str, Any]) -> None:
    """Equal input gives equal bytes. A file already there is replaced only by a whole one that will load."""
    path, leaves = Path(path), dict(flatten(weights, _ROOT))
    try:
        rebuild(type(weights), _ROOT, leaves, {})
    except ValueError as error:
        raise OutputError(f"{path} was not written, since it would not load: {error}") from error
    arrays = {name: np.asarray(leaf, order="C") for name, leaf in leaves.items() if isinstance(leaf, np.ndarray)}
    if sum(array.nbytes for array in arrays.values()) > MOST_BYTES:
        raise OutputError(f"{path} was not written, since it would be over the limit of {MOST_BYTES >> 20} MiB")
    values = {name: leaf for name, leaf in leaves.items() if name not in arrays}
    header = {"format": FORMAT_NAME, "version": FORMAT_VERSION, "kind": kind, "metadata": metadata, "values": values}
    members: dict[str, Any] = {"header": np.frombuffer(json.dumps(header).encode(), np.uint8), **arrays}
    partial = path.parent / f".{uuid.uuid4().hex}.partial"
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with partial.open("xb") as file:
                np.savez(file, **members)
                file.flush()
                os.fsync(file.fileno())
            partial.replace(path)
        finally:
            partial.unlink(missing_ok=True)
    except OSError as error:
        raise OutputError(f"cannot write {path}: {error.strerror}") from error


def read_archive(path: str | Path) -> Archive:
    path = Path(path)
    try:
        if path.exists() and not path.is_file():
            raise ModelError(f"{path} is not a model file")
        _check_size(path, path.stat().st_size)
        content = path.read_bytes()
    except OSError as error:
        raise ModelError(f"cannot read the model {path}: {error.strerror}") from error
    if content.startswith(b"version https://git-lfs"):
        raise ModelError(f"{path} is a Git LFS pointer, not the model itself: run `git lfs pull`")
    if not content.startswith(b"PK"):
        raise ModelError(f"{path} is not a mukam-live model")
    try:
        return _parse(path, content)
    except ModelError:
        raise
    except Exception as error:  # zipfile, its codecs and numpy's header parser raise a dozen kinds between them
        raise ModelError(f"the model {path} is damaged: {error}") from error


def _check_size(path: Path, size: int) -> None:
    if size > MOST_BYTES:
        raise ModelError(f"{path} holds {size >> 20} MiB, over the limit of {MOST_BYTES >> 20} MiB for a model")


def _parse(path: Path, content: bytes) -> Archive:
    with zipfile.ZipFile(io.BytesIO(content)) as members:

        def load(name: str) -> np.ndarray:
            # Reading a member whole makes zipfile verify its checksum.
            return np.lib.format.read_array(io.BytesIO(members.read(name)), allow_pickle=False)

        _check_size(path, sum(member.file_size for member in members.infolist()))
        header = json.loads(load(_HEADER).tobytes()) if _HEADER in members.namelist() else None
        if not isinstance(header, dict) or header.get("format") != FORMAT_NAME:
            raise ModelError(f"{path} is not a mukam-live model")
        if header["version"] > FORMAT_VERSION:
            raise ModelError(
                f"{path} is from a newer mukam-live (format {header['version']}; this one reads {FORMAT_VERSION}): "
                "upgrade mukam-live"
            )
        arrays = {name.removesuffix(".npy"): load(name) for name in members.namelist() if name != _HEADER}
    digest = hashlib.sha256(content).hexdigest()
    return Archive(path, str(header["kind"]), dict(header["metadata"]), digest, header["values"] | arrays)
