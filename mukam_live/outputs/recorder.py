"""Records video on its own thread."""

import logging
from pathlib import Path
from typing import Self

import cv2

from mukam_live.arrays import Array, Image
from mukam_live.errors import OutputError
from mukam_live.media import Frame, Source
from mukam_live.outputs.paths import PathName, check_outputs, check_suffix
from mukam_live.outputs.worker import Worker
from mukam_live.overlay.canvas import as_bgr, fit_into

log = logging.getLogger(__name__)

VIDEO_SUFFIXES = (".mp4", ".mkv", ".webm")

# A killed program loses this backlog and the container's unfinished fragment: together under half a second.
_BACKLOG_SECONDS = 0.18
_BACKLOG_FRAMES = 12


class Recorder:
    """Writes a source's frames, each at its true time, to an .mp4, .mkv or .webm file, with a file's sound.

    When the encoder falls behind, a live source's frames are dropped and counted; any other source waits.
    """

    def __init__(self, path: PathName, source: Source, *, overwrite: bool = False) -> None:
        from mukam_live.outputs.encoder import Encoder  # FFmpeg is slow to load.

        self.path = Path(path)
        self.dropped = 0
        check_suffix(self.path, VIDEO_SUFFIXES)
        check_outputs([self.path], source.files, overwrite)
        if source.kind == "photos":
            raise OutputError(f"cannot write {path}: photos make no video")
        if source.live:
            log.info("recording to %s, without sound", path)
        self._live = source.live
        self._shape: tuple[int, ...] | None = None
        self._closed = False
        encoder = Encoder(self.path, source)
        self._worker: Worker[tuple[Array, float]] = Worker(
            lambda item: encoder.write(*item), _BACKLOG_FRAMES, _BACKLOG_SECONDS, encoder.close
        )

    def write(self, frame: Frame, image: Image | None = None) -> None:
        """Record `image`, by default the frame's own, at the frame's time. The caller may change it afterwards."""
        if self._closed:
            raise OutputError(f"{self.path} is closed")
        planes = self._planes(as_bgr(frame.image if image is None else image))
        if not self._worker.put((planes, frame.seconds), frame.seconds, wait=not self._live):
            self.dropped += 1

    def close(self) -> None:
        if self._closed:
            return
        self._closed = True
        self._worker.close()
        if self.dropped:
            log.warning("%s lacks %d frames: the encoder could not keep up", self.path, self.dropped)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def _planes(self, image: Array) -> Array:
        """YUV 4:2:0 at the first frame's size. It needs even sides, so an odd one repeats its last pixel."""
        self._shape = self._shape or image.shape
        height, width = self._shape[:2]
        if image.shape != self._shape:
            image = fit_into(image, width, height)
        if height % 2 or width % 2:
            image = cv2.copyMakeBorder(image, 0, height % 2, 0, width % 2, cv2.BORDER_REPLICATE)
        return cv2.cvtColor(image, cv2.COLOR_BGR2YUV_I420)
