"""What is remembered of a face, to know it again after a gap or a crossing."""

import math

import cv2

from mukam_live.fitter import Fit
from mukam_live.tracking.motion import MotionMeter
from mukam_live.tracking.place import Place

_CLEAR = 0.75
"""The mean point confidence of a face in clear view. A half-covered one is dragged along by what covers it."""


class Sighting:
    """A face as it was when last in clear view."""

    def __init__(self, place: Place, fit: Fit, meter: MotionMeter) -> None:
        self._place, self._velocity, self._age = place, 0j, 0.0
        self._portrait, self._portrait_age = meter.thumbnail(), 0.0
        self._visibility = _visibility(fit)

    def update(self, place: Place, fit: Fit, meter: MotionMeter, elapsed: float) -> None:
        self._age, self._portrait_age = self._age + elapsed, self._portrait_age + elapsed
        visibility = _visibility(fit)
        if visibility >= min(_CLEAR, self._visibility) or self._age > 1:
            self._place, self._age = place, 0.0
            self._velocity += (meter.velocity - self._velocity) * min(1.0, 10 * elapsed)
            if self._portrait_age > 0.5 or visibility > self._visibility + 0.1:
                self._portrait, self._portrait_age, self._visibility = meter.thumbnail(), 0.0, visibility

    def unlikeness(self, new: "Sighting", seconds_lost: float) -> float:
        """Below 1, a new face may be this one: near where it was heading, of its size, and like it to look at."""
        age, old, now = self._age + seconds_lost, self._place, new._place
        distance = min(abs(now.centre - old.centre - share * age * self._velocity) for share in (0, 0.5, 1))
        likeness = cv2.matchTemplate(self._portrait, new._portrait, cv2.TM_CCOEFF_NORMED).item()
        looks = (1 - likeness) * min(self._visibility, new._visibility) ** 2  # A covered face looks like nobody.
        return distance / (old.size * (3 + 3 * age)) + abs(math.log(now.size / old.size)) + looks


def _visibility(fit: Fit) -> float:
    return sum(fit.point_confidence.tolist()) / len(fit.points)
