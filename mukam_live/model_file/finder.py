"""The face finder's own file, which every landmark model shares."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from mukam_live.errors import ModelError
from mukam_live.finder import FinderWeights
from mukam_live.model_file.archive import read_archive, shipped, write_archive

_KIND = "finder"


def load_finder(path: str | Path | None = None) -> FinderWeights:
    """The shipped finder, or the one at `path`."""
    archive = read_archive(shipped("finder.npz") if path is None else path)
    if archive.kind != _KIND:
        raise ModelError(f"{archive.path} is a {archive.kind} model, not a face finder")
    return archive.unpack(FinderWeights)


def save_finder(path: str | Path, weights: FinderWeights, card: Mapping[str, Any]) -> None:
    write_archive(path, _KIND, weights, card)
