"""Labels paired with their photos, and checked before any long work starts."""

import os
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

import numpy as np

from mukam_live.arrays import Points
from mukam_live.datasets.files import find_files
from mukam_live.datasets.labels import READERS, Label
from mukam_live.datasets.photos import PHOTO_SUFFIXES, read_grey
from mukam_live.errors import DataError
from mukam_live.scheme import BUILT_IN, FEWEST_POINTS, MOST_POINTS, Scheme

SMALLEST_FACE = 8
"""Pixels along the longer side of a face's points."""


@dataclass(frozen=True, eq=False)
class LabelledPhoto:
    """One face. Its points are 0-based, in the photo as `read_grey` gives it."""

    path: Path
    points: Points


@dataclass(frozen=True)
class Dataset:
    photos: tuple[LabelledPhoto, ...]
    """One for each face, sorted by path."""
    scheme: Scheme
    unlabelled: int
    """How many photos were skipped for having no label."""


def read_dataset(paths: Sequence[Path], scheme: Scheme | None = None) -> Dataset:
    """Read folders (at any depth), label files and photos. Raises DataError, with the file and line at fault."""
    files = find_files(paths, {*READERS, *PHOTO_SUFFIXES})
    labels = [label for suffix, read in READERS.items() for f in files if f.suffix.lower() == suffix for label in read(f)]
    if not labels:
        raise DataError(f"found no labelled faces (.pts, .asf or dlib XML) in {', '.join(map(str, paths))}")
    size = scheme.size if scheme else Counter(len(label.points) for label in labels).most_common(1)[0][0]
    by_photo = defaultdict(list)
    for label in labels:
        by_photo[next(p for n in label.photo_names for s in ("", *PHOTO_SUFFIXES) if (p := label.file.parent / (n + s)).is_file())].append(label)
    with ThreadPoolExecutor(2) as pool:
        shapes = list(pool.map(lambda p: read_grey(p).shape, sorted(by_photo)))
    photos = tuple(
        LabelledPhoto(path, label.points * (shape[::-1] if label.in_fractions else 1))
        for path, shape in zip(sorted(by_photo), shapes) for label in by_photo[path]
    )
    unlabelled = sum(f.suffix.lower() in PHOTO_SUFFIXES and f not in by_photo for f in files)
    return Dataset(photos, scheme or BUILT_IN.get(size) or Scheme(f"custom{size}", size), unlabelled)


_COPIES = (
    re.compile(r"((?:afw|helen|ibug|lfpw)_(?:[a-z]+_)*\d+)(?:_\d+)*", re.IGNORECASE),  # 300-W and 300W-LP
    re.compile(r"(.*\d{3})_\d"),  # a long number, then one digit: so never more than ten to a group
)


def photo_id(photo: LabelledPhoto) -> str:
    """Equal for faces cut or made from one source photo. Split by it, so that nothing held out was trained on."""
    stem = re.sub(r"_(mirror|flip)(r?ed|ped)?$", "", photo.path.stem)
    source = next((match[1] for pattern in _COPIES if (match := pattern.fullmatch(stem))), stem)
    return (photo.path.parent / source).as_posix()
