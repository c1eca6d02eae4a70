"""A data set's photos."""

from collections.abc import Sequence
from pathlib import Path

import cv2
import numpy as np

from mukam_live.arrays import Image
from mukam_live.datasets.files import find_files, read_bytes
from mukam_live.errors import DataError

PHOTO_SUFFIXES = (".jpg", ".jpeg", ".png", ".bmp", ".webp", ".tif", ".tiff", ".pgm", ".ppm")


def find_photos(paths: Sequence[Path]) -> list[Path]:
    return find_files(paths, PHOTO_SUFFIXES)


def read_grey(path: Path) -> Image:
    """The photo as a viewer shows it: turned by its EXIF orientation."""
    content = np.frombuffer(read_bytes(Path(path), 2**29), np.uint8)
    image = cv2.imdecode(content, cv2.IMREAD_GRAYSCALE) if len(content) else None
    if image is None:
        raise DataError(f"{path} is damaged, or is not a photo")
    return np.asarray(image, np.uint8)
