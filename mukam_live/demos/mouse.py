"""The real mouse, which is steered only while that is safe."""

import logging
import os

from mukam_live import OutputError
from mukam_live.demos.steering import Step

log = logging.getLogger(__name__)

_GAIN = 1.5
"""A screen is larger than the board."""


class RealMouse:
    """It belongs to the first face held after arming. It watches the pointer itself, so focus does not matter."""

    def __init__(self) -> None:
        if os.environ.get("XDG_SESSION_TYPE") == "wayland":
            raise OutputError("Wayland hides the mouse from programs, so it could not be disarmed; use X11 for --mouse")
        try:
            from pynput import mouse  # type: ignore[import-untyped, unused-ignore]
        except ImportError as error:
            reason = str(error).splitlines()[0]
            raise OutputError(f'--mouse needs a display and `pip install ".[mouse]"`: {reason}') from None
        self._mouse, self._button = mouse.Controller(), mouse.Button.left
        self.arm()

    def arm(self) -> None:
        self.armed = True
        self._owner: int | None = None
        self._left_at: list[complex] = []
        self._remainder = 0j

    def follow(self, step: Step) -> None:
        if self._owner is None:
            self._owner = step.face_id
        if not self.armed or self._owner is None:
            return
        place = self._place()
        if self._left_at and place not in self._left_at:
            self._disarm("it was moved by hand")
        elif step.face_id not in (None, self._owner):
            self._disarm("the face changed")
        else:
            wanted = place + self._remainder + _GAIN * step.move
            x, y = round(wanted.real), round(wanted.imag)
            if complex(x, y) != place:
                self._mouse.position = (x, y)
            # The screen's edge may stop it short, and some systems report a move late.
            self._left_at, self._remainder = [complex(x, y), self._place()], wanted - complex(x, y)
            if step.click:
                self._mouse.click(self._button)

    def _place(self) -> complex:
        return complex(*map(round, self._mouse.position))

    def _disarm(self, reason: str) -> None:
        self.armed = False
        log.warning("the mouse is disarmed, since %s; M in the window arms it again", reason)
