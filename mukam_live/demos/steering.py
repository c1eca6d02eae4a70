"""From a face to a cursor's moves and clicks. Places are complex numbers of pixels: x + iy."""

import math
from typing import NamedTuple

from mukam_live import Face

PIXELS_PER_DEGREE = 28
HOLD_SECONDS = DWELL_SECONDS = 1.0
DWELL_RADIUS = 30
FARTHEST = 1500
"""Millimetres. Somebody who passes in the background does not steer."""
CLICKS = {"mouth_open", "brow_raise", "wink_left", "wink_right", "long_blink"}
_SLACK = 5
"""The cursor trails the head's aim by this much, so that a tremor leaves it alone."""
_SETTLE_SECONDS, _LONGEST_GESTURE = 0.12, 2.0


class Step(NamedTuple):
    face_id: int | None = None
    """Who steers: None until a face is held."""
    move: complex = 0j
    click: bool = False
    dwell: float = 0.0
    """The share of a dwell click that has passed."""


class Steering:
    def __init__(self) -> None:
        self._face_id: int | None = None
        self._cursor = self._anchor = 0j
        self._seen_since = self._calm_at = self._gesture_at = 0.0
        self._resting_since = math.inf

    def step(self, seconds: float, face: Face | None) -> Step:
        if not (face and face.pose and face.expression and face.pose.z < FARTHEST):
            self._face_id = None
            return Step()
        aim = complex(face.pose.yaw, -face.pose.pitch) * PIXELS_PER_DEGREE
        if face.id != self._face_id:
            self._face_id, self._seen_since = face.id, seconds
        if seconds - self._seen_since < HOLD_SECONDS:
            self._cursor, self._anchor, self._resting_since, self._calm_at = aim, aim, math.inf, seconds
            return Step()

        left_eye, right_eye, mouth_open, _, brow_raise, _ = face.expression
        if min(left_eye, right_eye) > 0.5 and max(mouth_open, brow_raise) < 0.25:
            self._calm_at = seconds
        elif seconds - self._calm_at < _LONGEST_GESTURE:
            self._gesture_at = seconds
        gap = aim - self._cursor
        is_free = abs(gap) > _SLACK and seconds - self._gesture_at > _SETTLE_SECONDS
        move = gap * (1 - _SLACK / abs(gap)) if is_free else 0j
        self._cursor += move

        if abs(self._cursor - self._anchor) > DWELL_RADIUS:
            self._anchor, self._resting_since = self._cursor, seconds
        dwell = max(0.0, (seconds - self._resting_since) / DWELL_SECONDS)
        click = dwell >= 1 or any(event.kind in CLICKS for event in face.events or ())
        if click:  # The next dwell starts only once the cursor has moved on.
            self._anchor, self._resting_since = self._cursor, math.inf
        return Step(face.id, move, click, 0.0 if click else dwell)
