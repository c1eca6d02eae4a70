"""All the signals of one face."""

import numpy as np

from mukam_live.arrays import Pixels, Points
from mukam_live.fitter import Fit
from mukam_live.results import Event, Expression, Measures, Pose
from mukam_live.signals.anatomy import Anatomy
from mukam_live.signals.events import Eyes, Swings, Switch
from mukam_live.signals.expression import CHANNELS, MEASURES, ROWS, SETTLE_SECONDS, VALUE, calibrate, measure
from mukam_live.signals.eyes import SIDE, look_at_eyes
from mukam_live.signals.pose import fit_pose, from_front, lens_for

Signals = tuple[Pose, Expression, tuple[Event, ...]]

_LONGEST_GAP = 0.5
"""Seconds between frames, beyond which a gesture cannot be followed."""
_WINK_TURN = 30
"""Degrees. Further round, the far eye looks narrowed."""


class SignalReader:
    """Keeps one person's calibration. `fov` is the camera's diagonal field of view, if it is known."""

    def __init__(self, anatomy: Anatomy, fov: float | None) -> None:
        self._anatomy, self._fov, self._parallax = anatomy, fov, anatomy.head.pitch_parallax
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
        anatomy, ratios, seen = self._anatomy, self._ratios, self._seen
        focal, centre, is_known = lens_for(pixels.shape, self._fov)
        pose = Pose(*fit_pose(points, anatomy.solver, self._parallax, focal, centre, is_known))
        if elapsed > _LONGEST_GAP:
            self.interrupt()
            elapsed = _LONGEST_GAP
        self._age += elapsed
        from_front(fit.points, pose.projection, self._shape)
        measure(self._shape, anatomy.gauges, self._corners, fit.point_confidence, ratios, seen)
        look_at_eyes(pixels, points, self._corners, self._patch, self._irises, seen)
        yaw, pitch = pose[:2]
        shut, eyes_seen = calibrate(ratios, seen, self._neutral, yaw, pitch, self._age, elapsed, self._state)
        left, right, mouth, smile, brow = self._values.tolist()
        expression = Expression(1 - left, 1 - right, mouth, smile, brow, Measures(*ratios.tolist()[:MEASURES]))
        if not elapsed:
            return pose, expression, ()

        nod, shake, eyes = self._nod, self._shake, self._eyes
        kinds = [nod.update(pitch, shake.reach, elapsed), shake.update(yaw, nod.reach, elapsed)]
        if eyes_seen:
            kinds.append(eyes.update(shut, 1 - (left + right) / 2, -_WINK_TURN < yaw < _WINK_TURN, elapsed))
        else:
            eyes.forget()
        if self._age > SETTLE_SECONDS:
            kinds.append(self._mouth.update(mouth, elapsed))
            kinds.append(self._smile.update(smile, elapsed))
            kinds.append(self._brow.update(brow, elapsed))
        return pose, expression, tuple(Event(kind, seconds) for kind in kinds if kind) if any(kinds) else ()
