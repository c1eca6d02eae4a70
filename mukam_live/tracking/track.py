"""One face, followed from frame to frame."""

from mukam_live.arrays import Pixels
from mukam_live.fitter import Fit, Fitter
from mukam_live.model_file.model import Model
from mukam_live.shape.similarity import align, mean_distance, transform
from mukam_live.signals import SignalReader
from mukam_live.tracking.identity import Sighting
from mukam_live.tracking.motion import MotionMeter
from mukam_live.tracking.place import Place, is_plausible
from mukam_live.tracking.smoothing import Smoother, carried

SURE, DOUBTFUL, HELD = 0.9, 0.6, 0.3
"""Confidences: to need no second pass, to need a cold fit, and to be reported at all."""
_FAR = 0.035
"""In face sizes: a fit that moved so far from its start has not settled."""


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
        self.sighting = Sighting(self.place, fit, self._meter)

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
        self.sighting.update(place, fit, self._meter, elapsed)
        return True
