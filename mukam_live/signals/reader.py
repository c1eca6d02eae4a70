"""All the signals of one face."""

import math

import numpy as np

from mukam_live.arrays import Pixels, Points
from mukam_live.fitter import Fit
from mukam_live.results import Event, Expression, Measures, Pose
from mukam_live.signals.anatomy import Anatomy
from mukam_live.signals.events import Eyes, Swings, Switch
from mukam_live.signals.expression import CHANNELS, MEASURES, ROWS, SETTLE_SECONDS, VALUE, calibrate, measure
from mukam_live.signals.eyes import SIDE, look_at_eyes
from mukam_live.signals.pose import USUAL_FOV, fit_pose, focal_length, from_front

Signals = tuple[Pose, Expression, tuple[Event, ...]]

_LONGEST_GAP = 0.5
"""Seconds between frames, beyond which a gesture cannot be followed."""
_WINK_TURN = 30
"""Degrees. Further round, the far eye looks narrowed."""


class SignalReader:
    """Keeps one person's calibration. `fov` is the camera's diagonal field of view, if it is known."""

    def __init__(self, anatomy: Anatomy, fov: float | None) -> None:
        self._anatomy, self._fov = anatomy, fov
        (left_outer, right_outer), (left_inner, right_inner) = anatomy.outer_corners, anatomy.inner_corners
        self._corners = np.array([(left_inner, left_outer), (right_outer, right_inner)])
        self._shape, self._neutral = anatomy.head.points.copy(), np.array(anatomy.neutral)
        self._patch, self._seen = np.zeros((SIDE, SIDE), np.float32), np.zeros(MEASURES, np.int64)
        self._ratios, self._state = np.zeros(CHANNELS), np.zeros((len(ROWS), CHANNELS))
        self._irises, self._values = self._ratios[MEASURES:], self._state[VALUE, :MEASURES]
        self._age = 0.0
        self._eyes, self._nod, self._shake = Eyes(), Swings("nod", 2, 5.0), Swings("shake", 3, 7.0)
        self._mouth = Switch("mouth_open", "mouth_close", 0.09)
        self._smile, self._brow = Switch("smile", None, 0.19), Switch("brow_raise", None, 0.14)

    def interrupt(self) -> None:
        """The face was away. Its calibration stays, and any gesture under way is dropped."""
        for machine in (self._eyes, self._nod, self._shake):
            machine.forget()

    def read(self, pixels: Pixels, points: Points, fit: Fit, seconds: float = 0.0, elapsed: float = 0.0) -> Signals:
        """The pose comes from the steadied `points`, and lengths from the frame's own `fit`, which never lags a lid.

        With no time `elapsed`, this is a photo: it has no events, and is measured against an average face.
        """
        anatomy, (height, width, _) = self._anatomy, pixels.shape
        lens = focal_length(height, width, self._fov or USUAL_FOV), complex(width - 1, height - 1) / 2, bool(self._fov)
        pose = Pose._make(fit_pose(points, anatomy.solver, anatomy.head.pitch_parallax, *lens))
        if elapsed > _LONGEST_GAP:
            self.interrupt()
            elapsed = _LONGEST_GAP
        self._age += elapsed
        from_front(fit.points, pose.projection, self._shape)
        measure(self._shape, anatomy.gauges, *anatomy.outer_corners, fit.point_confidence, self._ratios, self._seen)
        look_at_eyes(pixels, points, self._corners, self._patch, self._irises, self._seen)
        turn = math.hypot(pose.yaw, pose.pitch)
        shut = calibrate(self._ratios, self._seen, self._neutral, turn, self._age, elapsed, self._state)
        left, right, mouth, smile, brow = self._values.tolist()
        ratios = Measures._make(self._ratios.tolist()[:MEASURES])
        expression = Expression(1 - left, 1 - right, mouth, smile, brow, ratios)
        return pose, expression, self._events(pose, expression, shut, seconds, elapsed) if elapsed else ()

    def _events(
        self, pose: Pose, expression: Expression, shut: tuple[float, float], seconds: float, elapsed: float
    ) -> tuple[Event, ...]:
        left, right, mouth, smile, brow, _ = expression
        nod, shake, eyes = self._nod, self._shake, None
        if self._seen[0] and self._seen[1]:
            eyes = self._eyes.update(*shut, (left + right) / 2, abs(pose.yaw) < _WINK_TURN, elapsed)
        else:
            self._eyes.forget()
        kinds = [eyes, nod.update(pose.pitch, shake.reach, elapsed), shake.update(pose.yaw, nod.reach, elapsed)]
        if self._age > SETTLE_SECONDS:
            kinds += self._mouth.update(mouth, elapsed), self._smile.update(smile, elapsed)
            kinds.append(self._brow.update(brow, elapsed))
        return tuple(Event(kind, seconds) for kind in kinds if kind) if any(kinds) else ()
