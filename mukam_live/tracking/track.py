"""One face, followed from frame to frame."""

import math
from collections.abc import Iterable

import cv2

from mukam_live.arrays import Pixels, Points
from mukam_live.fitter import Fit, Fitter
from mukam_live.model_file.model import Model
from mukam_live.shape.similarity import align, mean_distance, transform
from mukam_live.signals import SignalReader
from mukam_live.tracking.motion import MotionMeter
from mukam_live.tracking.smoothing import Smoother, carried

SURE, DOUBTFUL, HELD = 0.9, 0.6, 0.3
"""Confidences: to need no second pass, to need a cold fit, and to be reported at all."""
_FAR = 0.035
"""In face sizes: a fit that moved so far from its start has not settled."""


class Place:
    """Where a shape is in the picture."""

    def __init__(self, unit_mean: Points, points: Points) -> None:
        self.turn, self.centre = align(unit_mean, points)
        self.size = abs(self.turn)

    def overlaps(self, centre: complex, size: float) -> bool:
        return abs(self.centre - centre) < 0.4 * max(self.size, size)

    def is_apart(self, others: Iterable["Place"]) -> bool:
        return not any(other.overlaps(self.centre, self.size) for other in others)


class Track:
    def __init__(self, model: Model, pixels: Pixels, fit: Fit, smoothing: float) -> None:
        self.id = -1
        """The tracker gives it one, once it knows whether this is a face that it had lost."""
        self.fit, self.points, self.place = fit, fit.points, Place(model.unit_mean, fit.points)
        self.seconds_lost = 0.0
        self.signals: SignalReader | None = None
        self._unit_mean = model.unit_mean
        self._meter = MotionMeter(model.unit_mean, pixels, fit.points)
        self._smoother = Smoother(fit.points, model.scheme, smoothing)
        self._portrait, self._portrait_age = self._meter.thumbnail(), 0.0
        self._velocity = 0j

    def follow(self, fitter: Fitter, pixels: Pixels, elapsed: float) -> bool:
        """Move on to the next frame. False if the face is not there."""
        motion = self._meter.measure(pixels, elapsed)
        start = carried(self.fit.points, motion.turn, motion.shift, motion.own)
        fit = fitter.refit(pixels, start)
        if fit.confidence < SURE or mean_distance(fit.points, start) > _FAR * self.place.size:
            fit = fitter.refit(pixels, fit.points)
        if fit.confidence < DOUBTFUL:
            afresh = fitter.fit(pixels, transform(self._unit_mean, *align(self._unit_mean, start)))
            fit = afresh if afresh.confidence > fit.confidence + 0.1 else fit
        place = Place(self._unit_mean, fit.points)
        if not (fit.confidence >= HELD and is_plausible(place, pixels)):
            return False
        self.fit, self.place = fit, place
        self._meter.settle(pixels, fit.points, elapsed)
        self.points = self._smoother.update(fit.points, motion, place.size, elapsed)
        self._velocity += (self._meter.velocity - self._velocity) * min(1.0, 6 * elapsed)
        self._portrait_age += elapsed
        if self._portrait_age > 0.5 and fit.point_confidence.mean() > 0.8:
            self._portrait, self._portrait_age = self._meter.thumbnail(), 0.0
        return True

    def unlikeness(self, other: "Track") -> float:
        """Below 1, a new track may be this lost one: near where it was heading, of its size, and like it to look at."""
        expected = self.place.centre + self._velocity * min(self.seconds_lost, 0.7)
        distance = min(abs(other.place.centre - centre) for centre in (expected, (expected + self.place.centre) / 2))
        likeness = cv2.matchTemplate(self._portrait, other._portrait, cv2.TM_CCOEFF_NORMED).item()
        resized = abs(math.log(other.place.size / self.place.size))
        return distance / (self.place.size * (3 + 3 * self.seconds_lost)) + resized + (1 - likeness)


def is_plausible(place: Place, pixels: Pixels) -> bool:
    """False for NaN too."""
    height, width, _ = pixels.shape
    margin = 0.1 * place.size
    inside = -margin < place.centre.real < width + margin and -margin < place.centre.imag < height + margin
    return inside and 16 < place.size < 3 * max(height, width)
