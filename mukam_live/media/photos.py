"""A photo, or a folder of them."""

import logging
import threading
import warnings
from collections.abc import Generator
from pathlib import Path

import cv2
import numpy as np
import PIL.Image

from mukam_live.arrays import Image
from mukam_live.errors import SourceError
from mukam_live.media.source import Frame, StoredSource, check_size, too_large

log = logging.getLogger(__name__)

PHOTO_SUFFIXES = (".jpg", ".jpeg", ".jfif", ".png", ".bmp", ".webp", ".tif", ".tiff", ".pgm", ".ppm")
_UNSUPPORTED_SUFFIXES = (".heic", ".heif", ".avif")  # Taken for video, they would give one tile of the picture.
_WARNINGS = threading.Lock()  # Two threads in `catch_warnings` at once would leave all warnings off for good.


def is_photo(path: Path) -> bool:
    return path.suffix.lower() in PHOTO_SUFFIXES + _UNSUPPORTED_SUFFIXES


def read_photo(path: Path, grey: bool = False) -> Image:
    """In BGR or grey, turned by its EXIF orientation."""
    if path.suffix.lower() in _UNSUPPORTED_SUFFIXES:
        raise SourceError(f"cannot read {path}: {path.suffix} photos are not supported; save it as JPEG")
    try:
        with _WARNINGS, warnings.catch_warnings(action="ignore"), PIL.Image.open(path) as header:
            check_size(path, *header.size)
            if header.draft("L", (1, 1)):  # A JPEG. OpenCV 4.10 would fill in what is missing from one cut short.
                header.load()
        content = np.fromfile(path, np.uint8)  # `imread` fails on non-ASCII paths.
        image = cv2.imdecode(content, cv2.IMREAD_GRAYSCALE if grey else cv2.IMREAD_COLOR)
    except PIL.Image.DecompressionBombError:
        raise too_large(path) from None
    except (OSError, ValueError, cv2.error) as error:
        if reason := getattr(error, "strerror", None):
            raise SourceError(f"cannot read {path}: {reason}") from error
        image = None
    if image is None:
        raise SourceError(f"cannot read {path}: it is damaged, or is not a photo")
    return np.asarray(image, np.uint8)


def _photos_in(folder: Path) -> tuple[Path, ...]:
    visible = (file for file in sorted(folder.iterdir()) if file.name[0] != ".")
    return tuple(file for file in visible if is_photo(file) and not file.is_dir())


class Photos(StoredSource):
    """A folder's photos come in order of name. One that cannot be read is reported and skipped."""

    kind = "photos"

    def __init__(self, path: Path) -> None:
        self.name = str(path)
        self.in_folder = path.is_dir()
        self.files = _photos_in(path) if self.in_folder else (path,)
        super().__init__(self._frames())

    def _frames(self) -> Generator[Frame, None, None]:
        any_read = False
        for number, file in enumerate(self.files, 1):
            try:
                yield Frame(read_photo(file), 0.0, number, path=file)
                any_read = True
            except SourceError as error:
                if not self.in_folder:
                    raise
                self.damaged = True
                log.warning("%s; skipped", error)
        if not any_read:
            raise SourceError(f"{self.name} holds no readable photos; a folder's videos must be named one by one")
