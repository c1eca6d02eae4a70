"""Labels paired with their photos, and checked before any long work starts."""

import logging
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from mukam_live.arrays import Points
from mukam_live.datasets.files import find_files, full_path
from mukam_live.datasets.geometry import Canvas, mirror_fault, place
from mukam_live.datasets.labels import READERS, Label
from mukam_live.datasets.pairing import labels_beside, pair
from mukam_live.datasets.photos import quarter_turns, read_grey
from mukam_live.errors import DataError
from mukam_live.media.photos import PHOTO_SUFFIXES
from mukam_live.scheme import BUILT_IN, FEWEST_POINTS, MOST_POINTS, Scheme

log = logging.getLogger(__name__)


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
    paths = [full_path(path) for path in paths]
    files = find_files(paths, {*READERS, *PHOTO_SUFFIXES})
    photos = [file for file in files if file.suffix.lower() in PHOTO_SUFFIXES]
    files = sorted({*files, *labels_beside(sorted({*paths} & {*photos}))})
    labels = []
    for suffix, read in READERS.items():
        labels += [label for file in files if file.suffix.lower() == suffix for label in read(file)]
    if not labels:
        raise DataError(f"found no labelled faces (.pts, .asf or dlib XML) in {', '.join(map(str, paths))}")
    size = _common_size(labels, scheme)
    bare = Scheme(f"custom{size}", size)
    likely = scheme or BUILT_IN.get(size, bare)
    owners = pair(labels, photos)
    faces = _distinct(owners, place(labels, _canvases(owners), likely))
    if fault := mirror_fault(np.array([face.points for face in faces]), likely):
        if scheme:
            raise DataError(f"the mirror pairs of the scheme {scheme.name} do not suit these labels: {fault}")
        log.warning("These points are not in the order of %s, so that scheme is not used: %s", likely.name, fault)
        likely = bare
    return Dataset(faces, likely, unlabelled=len({*photos} - {*owners}))


def _common_size(labels: list[Label], scheme: Scheme | None) -> int:
    size = scheme.size if scheme else Counter(len(label.points) for label in labels).most_common(1)[0][0]
    for label in labels:
        count = len(label.points)
        if not FEWEST_POINTS <= count <= MOST_POINTS:
            raise label.error(f"this face has {count} points; the limits are {FEWEST_POINTS} and {MOST_POINTS}")
        if count != size:
            other = f"the scheme {scheme.name}" if scheme else next(a.file for a in labels if len(a.points) == size)
            raise label.error(f"this face has {count} points, but {other} has {size}")
    named = [label for label in labels if label.point_names]
    for label in named:
        if label.point_names != named[0].point_names:
            raise label.error(f"this face's parts are named differently from those in {named[0].file}")
    return size


def _canvases(photos: list[Path]) -> list[Canvas]:
    """Decodes every photo, so that a damaged one is met now and not an hour into training."""

    def measure(photo: Path) -> Canvas:
        height, width = read_grey(photo).shape
        return Canvas(width, height, quarter_turns(photo))

    distinct = sorted(set(photos))
    with ThreadPoolExecutor(4) as pool:
        canvases = dict(zip(distinct, pool.map(measure, distinct), strict=True))
    return [canvases[photo] for photo in photos]


def _distinct(photos: list[Path], shapes: list[Points]) -> tuple[LabelledPhoto, ...]:
    """Data sets often give one face twice, as .pts and in XML. The first label is kept."""
    kept: defaultdict[Path, list[Points]] = defaultdict(list)
    for photo, points in zip(photos, shapes, strict=True):
        near = 0.1 * np.ptp(points, axis=0).max()
        if all(np.linalg.norm(points - other, axis=1).mean() > near for other in kept[photo]):
            kept[photo].append(points)
    return tuple(LabelledPhoto(photo, points) for photo in sorted(kept) for points in kept[photo])


_COPIES = (
    re.compile(r"((?:afw|helen|ibug|lfpw)_(?:[a-z]+_)*\d+)(?:_\d+)*", re.IGNORECASE),  # 300-W and 300W-LP
    re.compile(r"(.*\d{3})_\d"),  # a long number, then one digit: so never more than ten to a group
)


def photo_id(photo: LabelledPhoto) -> str:
    """Equal for faces cut or made from one source photo. Split by it, so that nothing held out was trained on."""
    stem = re.sub(r"_(mirror|flip)(ed|ped)?$", "", photo.path.stem)
    source = next((match[1] for pattern in _COPIES if (match := pattern.fullmatch(stem))), stem)
    return (photo.path.parent / source).as_posix()
