"""From what a user types to a source. Each kind is imported when it is needed: FFmpeg is slow to load."""

import math
import os
from pathlib import Path

from mukam_live.errors import InputError, SourceError
from mukam_live.media.sample import Sample
from mukam_live.media.source import Source
from mukam_live.media.urls import is_url, without_secrets

SourceName = int | str | os.PathLike[str] | None


def open_source(
    source: SourceName = None,
    *,
    camera: str | None = None,
    size: tuple[int, int] | None = None,
    fps: float | None = None,
) -> Source:
    """Open a camera's index, a video, a photo, a folder of photos, a URL, or "sample". None is the first camera.

    `camera` chooses one by part of its name instead. `size` (width, height) and `fps` ask a camera for a mode.
    """
    if not isinstance(source, int | str | os.PathLike | None):
        raise InputError(f"a source is a camera's index, a path or a URL, not {type(source).__name__}")
    if source is not None and camera is not None:
        raise InputError("give either a source or a camera's name, not both")
    if isinstance(source, str) and source.isdecimal():
        source = int(source)
    if source is None or isinstance(source, int):
        from mukam_live.media.camera import Camera, find_camera

        if (size and min(size) < 1) or (fps is not None and not 0 < fps < math.inf):
            raise InputError("a camera's size and frame rate must be above 0")
        return Camera(find_camera(camera if source is None else source), size, fps)
    if size is not None or fps is not None:
        raise InputError("a size or frame rate can be asked only of a camera")
    if source == "sample":
        return Sample()
    if isinstance(source, str) and is_url(source):
        from mukam_live.media.stream import open_url

        return open_url(source)
    name = without_secrets(str(source))  # It may be a mistyped URL.
    try:
        os.stat(source)  # noqa: PTH116 - Path("") would be the current folder
        return _open_path(Path(source))
    except OSError as error:
        raise SourceError(f"cannot read {name or repr(name)}: {error.strerror}") from None


def _open_path(path: Path) -> Source:
    from mukam_live.media.photos import Photos, is_photo

    if path.is_dir() or is_photo(path):
        return Photos(path)
    if path.is_char_device():
        raise SourceError(f"{path} is a device: give a camera by its index, as `mukam-live cameras` lists them")

    from mukam_live.media.decoding import open_container
    from mukam_live.media.video import VideoFile

    # An absolute path, so that FFmpeg takes no colon in it for a protocol.
    return VideoFile(open_container(str(path.absolute()), str(path)), str(path), path)
