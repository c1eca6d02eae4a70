"""Which photo each label belongs to."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path

from mukam_live.datasets.labels import Label
from mukam_live.media.photos import PHOTO_SUFFIXES


def _folded(name: str) -> str:
    """Names that Windows or macOS takes for one must still pair up after a copy to Linux."""
    return unicodedata.normalize("NFC", name).casefold()


class _Index:
    """Files by name, with or without the suffix."""

    def __init__(self, files: Iterable[Path]) -> None:
        self.files: defaultdict[str, list[Path]] = defaultdict(list)
        for file in files:
            self.files[_folded(file.name)].append(file)
            self.files[_folded(file.stem)].append(file)

    def find(self, name: str) -> list[Path]:
        alike = self.files.get(_folded(name), [])
        return [file for file in alike if name in (file.name, file.stem)] or alike


class _Folders(dict[Path, _Index]):
    """Each folder's files of some kinds, listed once."""

    def __init__(self, suffixes: Iterable[str]) -> None:
        self.suffixes = set(suffixes)

    def __missing__(self, folder: Path) -> _Index:
        files = sorted(folder.resolve().glob("*"))
        self[folder] = _Index(file for file in files if file.suffix.lower() in self.suffixes)
        return self[folder]


def labels_beside(photos: Sequence[Path]) -> list[Path]:
    """The .pts and .asf files that are named like `photos`."""
    folders = _Folders((".pts", ".asf"))
    return [file for photo in photos for file in folders[photo.parent].find(photo.stem)]


def pair(labels: Sequence[Label], photos: Sequence[Path]) -> list[Path]:
    """Each label's photo: where the label says, or else, for a folder of labels alone, one of `photos` by name."""
    folders = _Folders(PHOTO_SUFFIXES)
    nearby = []
    for label in labels:
        places = (label.file.parent / name for name in label.photo_names)
        nearby.append(next(filter(None, (folders[place.parent].find(place.name) for place in places)), []))
    claimed = {photo for found in nearby for photo in found}
    spare = _Index(photo for photo in photos if photo not in claimed)
    paired = []
    for label, found in zip(labels, nearby, strict=True):
        wanted = label.photo_names[0]
        if not found and "/" not in wanted and not folders[label.file.parent].files:
            found = spare.find(wanted)
        if not found:
            raise label.error(f"found no photo {wanted!r} for this label (photos are {', '.join(PHOTO_SUFFIXES)})")
        if len(found) > 1:
            raise label.error(f"this label could belong to {found[0]} or to {found[1]}; move or rename one")
        paired.append(found[0])
    return paired
