"""Finding and opening a data set's files."""

import json
import os
from collections.abc import Container, Iterator, Sequence
from pathlib import Path

from mukam_live.errors import DataError

MOST_FILES = 2_000_000


def full_path(path: str | Path) -> Path:
    """One spelling for each file. Its own name is kept even if it is a link, since labels pair up by name."""
    path = Path(path)
    return path.resolve() if path.is_dir() else path.parent.resolve() / path.name


def find_files(paths: Sequence[Path], suffixes: Container[str]) -> list[Path]:
    """The files named, and those at any depth in the folders named, that have one of `suffixes`; sorted, each once."""
    found = set()
    visited: set[Path] = set()
    for path in map(full_path, paths):
        if not path.exists():
            raise DataError(f"{path} does not exist")
        for number, file in enumerate(_walk(path, visited) if path.is_dir() else [path]):
            if number >= MOST_FILES:
                raise DataError(f"{path} holds more than the limit of {MOST_FILES:,} files")
            if file.suffix.lower() in suffixes:
                found.add(file)
    return sorted(found)


def _walk(top: Path, visited: set[Path]) -> Iterator[Path]:
    def refuse(error: OSError) -> None:
        raise DataError(f"cannot read {error.filename}: {error.strerror}")

    for folder, folders, names in os.walk(top, onerror=refuse, followlinks=True):
        if (real := Path(folder).resolve()) in visited:
            folders.clear()
            continue
        visited.add(real)
        folders[:] = sorted(filter(_is_visible, folders))
        yield from (real / name for name in names if _is_visible(name))


def _is_visible(name: str) -> bool:
    """macOS leaves a `._name` beside every file on a foreign disk, and a `__MACOSX` folder in every zip."""
    return not name.startswith(".") and name != "__MACOSX"


def read_bytes(path: Path, most_bytes: int) -> bytes:
    try:
        if path.stat().st_size > most_bytes:
            raise DataError(f"{path} is over the limit of {most_bytes >> 20} MiB")
        if not path.is_file():
            raise DataError(f"{path} is not a file")
        return path.read_bytes()
    except OSError as error:
        raise DataError(f"cannot read {path}: {error.strerror}") from error


def read_text(path: Path, most_bytes: int = 2**20) -> str:
    content = read_bytes(path, most_bytes)
    return content.decode(json.detect_encoding(content), errors="replace")  # UTF-8, -16 or -32, with or without a BOM
