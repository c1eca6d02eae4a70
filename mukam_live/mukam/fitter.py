"""The live MuKAM fitter: corrections and wide passes for a rough start, one fine pass for a warm one."""

import time
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from mukam_live.arrays import Array, Pixels, Points
from mukam_live.fitter import Fit
from mukam_live.mukam.appearance import Appearance
from mukam_live.mukam.correction import Correction, corrected
from mukam_live.mukam.passes import Pass
from mukam_live.mukam.s1 import ROI
from mukam_live.mukam.verifier import Verifier, face_chance
from mukam_live.mukam.voter import LOCAL, Ballot, Voter
from mukam_live.results import Inspection
from mukam_live.shape.pdm import ShapeModel, nudged, to_parameters, to_points

WIDE_PASSES = 2
HOPELESS = 0.02
"""A first fine pass with less confidence is not worth polishing."""
_NUDGES = [(1.03, 1j), (0.97, -1j), (1 + 0.03j, 1), (1 - 0.03j, -1)]
"""Starts around a fit, as (turn, shift). The mean of their fits is steadier than any one."""


class MukamWeights(NamedTuple):
    shape: ShapeModel
    corrections: tuple[Correction, ...]
    appearance: Appearance
    wide: Voter
    fine: Voter
    verifier: Verifier

    def check(self) -> None:
        landmarks = len(self.shape.mean)
        if {len(self.appearance.filters), len(self.wide.own_votes), len(self.fine.own_votes)} != {landmarks}:
            raise ValueError("its parts are for different landmarks")
        for correction in self.corrections:
            correction.expect(landmarks)
        self.verifier.hidden.expect(1, landmarks * LOCAL, len(self.verifier.weights))


class MukamFitter:
    def __init__(self, weights: MukamWeights) -> None:
        self._weights, self._shape = weights, weights.shape
        self.stages = Pass(weights.shape, weights.appearance)
        self.wide, self.fine = (Ballot(voter, weights.shape.mean) for voter in (weights.wide, weights.fine))

    def fit(self, pixels: Pixels, start: Points) -> Fit:
        first = self._fine_pass(pixels, self.approach(pixels, to_parameters(self._shape, start)))
        if first.confidence < HOPELESS:
            return first
        fits = [self._fine_pass(pixels, nudged(first.parameters, *nudge)) for nudge in _NUDGES]
        parameters, _, point_confidence, confidence = (np.mean(part, axis=0) for part in zip(*fits, strict=True))
        return Fit(parameters, to_points(self._shape, parameters), point_confidence, float(confidence))

    def approach(self, pixels: Pixels, parameters: Array) -> Array:
        """From a rough start to one that a fine pass can finish."""
        for correction in self._weights.corrections:
            parameters = corrected(correction, self.stages.view, pixels, parameters)
        for _ in range(WIDE_PASSES):
            parameters = self.stages.run(self.wide, pixels, parameters)
        return parameters

    def refit(self, pixels: Pixels, start: Points) -> Fit:
        return self._fine_pass(pixels, to_parameters(self._shape, start))

    def inspect(self, pixels: Pixels, start: Points) -> Inspection:
        stages, parameters = self.stages, to_parameters(self._shape, start)
        seconds = {
            "crop": _timed(stages.view.look, pixels, parameters),
            "S1": _timed(stages.propose, self.fine),
            "S2": _timed(stages.assess),
            "votes": _timed(stages.vote, self.fine),
            "Gauss-Newton": _timed(stages.fit, self.fine, parameters),
        }
        corners = stages.s1.corners[:, None] + ROI * np.array([(0, 0), (1, 0), (1, 1), (0, 1)]) - 0.5
        rois, candidates = (
            stages.view.outside(places.reshape(-1, 2).astype(float)).reshape(places.shape)
            for places in (corners, stages.s1.candidates)
        )
        return Inspection(rois, stages.s1.responses.copy(), candidates, stages.s2.likelihoods.copy(), seconds)

    def _fine_pass(self, pixels: Pixels, parameters: Array) -> Fit:
        fitted = self.stages.run(self.fine, pixels, parameters)
        confidence = face_chance(*self._weights.verifier, self.fine.hidden)
        return Fit(fitted, to_points(self._shape, fitted), self.fine.point_confidence.copy(), confidence)


def _timed(stage: Callable[..., object], *arguments: object) -> float:
    began = time.perf_counter()
    stage(*arguments)
    return time.perf_counter() - began
