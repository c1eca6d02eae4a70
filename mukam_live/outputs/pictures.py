"""Writes snapshots and annotated photos."""

import os
from pathlib import Path

import cv2

from mukam_live.arrays import Image
from mukam_live.errors import OutputError
from mukam_live.media import Frame, Source
from mukam_live.outputs.paths import PathName, check_suffix, writing
from mukam_live.outputs.recorder import VIDEO_SUFFIXES
from mukam_live.overlay.canvas import as_bgr


def write_picture(path: Path, image: Image) -> None:
    picture = cv2.cvtColor(as_bgr(image), cv2.COLOR_BGR2GRAY) if path.suffix.lower() == ".pgm" else as_bgr(image)
    suffix = path.suffix.lower().replace(".jfif", ".jpg")
    success, content = cv2.imencode(suffix, picture)  # `imwrite` fails silently on non-ASCII paths.
    if not success:
        raise OutputError(f"cannot write {path}: the picture does not fit that format")
    with writing(path):
        path.write_bytes(content.tobytes())


class PictureWriter:
    """Records photos: one to the file `path`, or those of a folder, under their own names, into the folder `path`."""

    def __init__(self, path: PathName, source: Source) -> None:
        from mukam_live.media.photos import PHOTO_SUFFIXES  # Pillow is slow to load.

        self.path = Path(path)
        self._into_folder = Path(source.name).is_dir() or self.path.is_dir() or str(path).endswith(("/", os.sep))
        if not self._into_folder:
            check_suffix(self.path, PHOTO_SUFFIXES)
        elif self.path.suffix.lower() in PHOTO_SUFFIXES + VIDEO_SUFFIXES or self.path.is_file():
            raise OutputError(f"cannot write {path}: a folder of photos is recorded into a folder")
        self.files = [self._target(file) for file in source.files] if self.path.is_dir() else [self.path]
        """What must be free to write."""

    def write(self, frame: Frame, image: Image | None = None) -> None:
        assert frame.path
        with writing(self.path):
            self._target(frame.path).parent.mkdir(exist_ok=True)
        write_picture(self._target(frame.path), frame.image if image is None else image)

    def _target(self, photo: Path) -> Path:
        return self.path / photo.name if self._into_folder else self.path
