"""A data set's photos."""

from collections.abc import Sequence
from pathlib import Path

import PIL.Image
from PIL.ExifTags import Base

from mukam_live.arrays import Image
from mukam_live.datasets.files import find_files
from mukam_live.errors import DataError, SourceError
from mukam_live.media.photos import PHOTO_SUFFIXES, read_photo


def find_photos(paths: Sequence[Path]) -> list[Path]:
    return find_files(paths, PHOTO_SUFFIXES)


def read_grey(path: Path) -> Image:
    """The photo as a viewer shows it: turned by its EXIF orientation."""
    try:
        return read_photo(Path(path), grey=True)
    except SourceError as error:
        raise DataError(str(error)) from error


def quarter_turns(path: Path) -> int:
    """How far clockwise `read_grey` turns the stored pixels."""
    try:
        with PIL.Image.open(path) as photo:
            orientation = photo.getexif().get(Base.Orientation, 1)
    except (OSError, PIL.Image.DecompressionBombError) as error:
        raise DataError(f"cannot read {path}: {error}") from error
    if orientation in (2, 4, 5, 7):
        raise DataError(
            f"{path} is mirrored by its EXIF orientation, and a label cannot say whether it was made on the mirrored "
            "picture: save the photo as the labelling tool showed it, without EXIF"
        )
    return {6: 1, 3: 2, 8: 3}.get(orientation, 0)
