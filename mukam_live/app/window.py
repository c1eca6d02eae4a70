"""OpenCV's window. Use it on the main thread only: macOS allows no other."""

import os
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import Self

import cv2

from mukam_live.arrays import Array

TITLE = "mukam-live"
_PROBE_SECONDS = 15


def probe_display() -> Callable[[], bool]:
    """Start finding out whether a window can open; the result waits for the answer.

    It takes a child process, since without a working display OpenCV aborts the process that tries.
    """
    if sys.platform == "linux" and not (os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")):
        return lambda: False
    program = "import os, cv2; cv2.namedWindow('probe'); os._exit(0)"
    silent = subprocess.DEVNULL
    child = subprocess.Popen([sys.executable, "-P", "-c", program], stdin=silent, stdout=silent, stderr=silent)

    def answer() -> bool:
        with suppress(subprocess.TimeoutExpired):
            return child.wait(_PROBE_SECONDS) == 0
        child.kill()
        return False

    return answer


class Window:
    def __init__(self) -> None:
        self._shape: tuple[int, ...] | None = None
        self._seen = False

    def show(self, image: Array) -> None:
        if self._shape is None:
            cv2.namedWindow(TITLE, cv2.WINDOW_NORMAL | cv2.WINDOW_KEEPRATIO | cv2.WINDOW_GUI_NORMAL)
        cv2.imshow(TITLE, image)
        if image.shape != self._shape:
            self._shape = image.shape
            cv2.resizeWindow(TITLE, image.shape[1], image.shape[0])

    def key(self, wait_seconds: float) -> str:
        """The key pressed, if any. This also lets the window repaint."""
        code = cv2.waitKeyEx(max(1, round(1000 * wait_seconds)))  # `waitKey` reports the left arrow as Q.
        code &= 0xFFFF  # The higher bits may hold modifiers.
        return chr(code).lower() if 0 < code < 128 else ""

    @property
    def closed(self) -> bool:
        """By the user."""
        visible = False
        with suppress(cv2.error):
            visible = cv2.getWindowProperty(TITLE, cv2.WND_PROP_VISIBLE) >= 1
        self._seen |= visible
        return self._seen and not visible

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        if self._shape is not None:
            with suppress(cv2.error):
                cv2.destroyWindow(TITLE)
                cv2.waitKey(1)
