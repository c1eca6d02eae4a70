"""Cameras, through OpenCV."""

import logging
import os
import sys
import time
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np
from cv2_enumerate_cameras import enumerate_cameras

from mukam_live.errors import SourceError
from mukam_live.media.live import Images, LiveSource
from mukam_live.media.source import check_size

log = logging.getLogger(__name__)

# DirectShow, since Media Foundation can take minutes to open a camera.
_BACKEND = {"linux": cv2.CAP_V4L2, "win32": cv2.CAP_DSHOW, "darwin": cv2.CAP_AVFOUNDATION}.get(sys.platform, 0)
_MJPG = int.from_bytes(b"MJPG", "little")
_UNCOMPRESSED_PIXELS_PER_SECOND = 640 * 480 * 30  # About all that USB 2 carries.
FIRST_PICTURE_SECONDS = 3.0


class Device(NamedTuple):
    number: int
    name: str
    path: str = ""


def list_cameras() -> list[Device]:
    """Without opening any."""
    return sorted(Device(info.index, info.name, info.path or "") for info in enumerate_cameras(_BACKEND))


def find_camera(wanted: int | str | None) -> Device:
    """By index, or by part of its name. None is the first."""
    cameras = list_cameras()
    if isinstance(wanted, str):
        found = [camera for camera in cameras if wanted.casefold() in camera.name.casefold()]
        found = [camera for camera in found if wanted.casefold() == camera.name.casefold()] or found
    else:
        found = [camera for camera in cameras if wanted in (camera.number, None)][:1]
    if len(found) == 1:
        return found[0]
    choices = ", ".join(f"{camera.number} ({camera.name})" for camera in found or cameras)
    if found:
        raise SourceError(f"several cameras match {wanted!r}: {choices}")
    problem = "there is no camera" if wanted is None else f"there is no camera {wanted!r}"
    raise SourceError(f"{problem}; the cameras are {choices}" if cameras else f"{problem} on this machine")


class Camera(LiveSource):
    kind = "camera"

    def __init__(self, device: Device, size: tuple[int, int] | None, fps: float | None) -> None:
        self.name = f"camera {device.number} ({device.name})"
        if size:
            check_size("the size asked for", *size)
        self._device, self._size, self._wanted_fps = device, size, fps
        self._last_rows = b""
        super().__init__(self._connect())

    def _connect(self) -> Images:
        capture = cv2.VideoCapture(self._current_index(), _BACKEND)
        try:
            if not capture.isOpened():
                raise self._refusal()
            self._ask_for_mode(capture)
            images = self._fresh_images(capture)
            if (first := next(images, None)) is None:
                raise self._refusal()
            self._report_mode(capture, first.shape[1], first.shape[0])
            yield first
            yield from images
        except cv2.error as error:
            raise SourceError(f"{self.name} failed: {error.err}") from error
        finally:
            capture.release()

    def _current_index(self) -> int:
        """A camera that is plugged in again may get another index, and another camera may get its old one."""
        same = [camera.number for camera in list_cameras() if camera.name == self._device.name]
        if not same:
            raise SourceError(f"{self.name} is unplugged")
        return self._device.number if self._device.number in same else same[0]

    def _refusal(self) -> SourceError:
        path = self._device.path
        if path.startswith("/dev/") and Path(path).exists() and not os.access(path, os.R_OK | os.W_OK):
            return SourceError(f"no permission to use {self.name}: join the group that owns {path}, usually 'video'")
        return SourceError(
            f"{self.name} gives no picture: it is busy in another program, or the system's privacy settings forbid it"
        )

    def _ask_for_mode(self, capture: cv2.VideoCapture) -> None:
        width, height = self._size or (640, 480)
        if self._size:
            capture.set(cv2.CAP_PROP_FRAME_WIDTH, width)
            capture.set(cv2.CAP_PROP_FRAME_HEIGHT, height)
        if self._wanted_fps:
            capture.set(cv2.CAP_PROP_FPS, self._wanted_fps)
        if width * height * (self._wanted_fps or 30) > _UNCOMPRESSED_PIXELS_PER_SECOND:
            # Last, since DirectShow forgets the format when the size or rate is set. V4L2 asks for both again.
            capture.set(cv2.CAP_PROP_FOURCC, _MJPG)

    def _report_mode(self, capture: cv2.VideoCapture, width: int, height: int) -> None:
        fps = round(max(capture.get(cv2.CAP_PROP_FPS), 0), 2)  # An unknown property is 0 or -1.
        code = max(int(capture.get(cv2.CAP_PROP_FOURCC)), 0).to_bytes(8, "little").rstrip(b"\0 ")
        pixel_format = code.decode() if code.isalnum() else None
        mode = {"width": width, "height": height, "fps": fps or None, "format": pixel_format}
        if mode != self.mode:
            self.mode, self.fps = mode, fps or self.fps
            granted = self._size in (None, (width, height)) and abs((self._wanted_fps or fps) - fps) < 0.5
            message = f"{self.name}: {width}x{height} at {fps or '?'} fps, {pixel_format or 'unknown format'}"
            log.log(*(logging.INFO, message) if granted else (logging.WARNING, f"{message}, not the mode asked for"))

    def _fresh_images(self, capture: cv2.VideoCapture) -> Images:
        """Ends when reads keep failing, or keep repeating a picture, as some drivers do once unplugged."""
        deadline = time.perf_counter() + FIRST_PICTURE_SECONDS
        may_repeat = True  # A picture that is still there after reopening is real: a virtual camera, or a lens cap.
        while time.perf_counter() < deadline:
            success, image = capture.read()
            rows = image[::8].tobytes() if success else b""
            if not success or (rows == self._last_rows and not may_repeat):
                time.sleep(0.005)
                continue
            may_repeat = rows == self._last_rows
            self._last_rows = rows
            yield np.asarray(image, np.uint8)
            deadline = time.perf_counter() + self.stall_seconds
