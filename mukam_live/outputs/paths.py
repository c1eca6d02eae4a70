"""Making sure that a file can be written, and that nothing is lost by it."""

import itertools
import os
import tempfile
import time
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from mukam_live.errors import OutputError

PathName = str | os.PathLike[str]


@contextmanager
def writing(name: object, library_error: Any = OSError) -> Iterator[None]:
    """Report the system's failure, such as a full disk, as ours."""
    try:
        yield
    except (OSError, library_error) as error:
        raise OutputError(f"cannot write {name}: {error.strerror}") from error


def check_suffix(path: Path, suffixes: Collection[str]) -> None:
    if path.suffix.lower() not in suffixes:
        *others, last = suffixes
        raise OutputError(f"cannot write {path}: its name must end in {', '.join(others)}{' or ' * bool(others)}{last}")


def check_outputs(paths: Iterable[Path], sources: Iterable[Path], overwrite: bool) -> None:
    protected = {_identity(source) for source in sources if source.exists()}
    seen: set[Path] = set()
    for path in paths:
        with writing(path):
            if path.resolve() in seen:
                raise OutputError(f"two outputs would be written to {path}")
            seen.add(path.resolve())
            if not path.exists():
                if not path.parent.is_dir():
                    raise OutputError(f"cannot write {path}: there is no folder {path.parent}")
                tempfile.TemporaryFile(dir=path.parent).close()
            elif _identity(path) in protected:
                raise OutputError(f"{path} is the source, which is never replaced")
            elif not path.is_file():
                raise OutputError(f"cannot write {path}: it is not a file")
            elif not overwrite:
                raise OutputError(f"{path} exists; choose another name, or give --overwrite")
            else:
                path.open("ab").close()


def make_folder(path: Path) -> None:
    with writing(path):
        if path.exists() and not path.is_dir():
            raise OutputError(f"cannot write in {path}: it is not a folder")
        path.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=path).close()


def fresh_path(suffix: str) -> Path:
    """An unused name in the current folder."""
    stem = time.strftime("mukam-%Y%m%d-%H%M%S")
    names = (f"{stem}-{number}{suffix}" if number > 1 else stem + suffix for number in itertools.count(1))
    return next(Path(name) for name in names if not os.path.lexists(name))


def _identity(path: Path) -> tuple[int, int]:
    status = path.stat()
    return status.st_dev, status.st_ino
