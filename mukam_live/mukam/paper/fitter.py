"""Algorithm 1 as a `Fitter`."""

import time
from typing import Annotated, NamedTuple

import cv2
import numpy as np

from mukam_live.arrays import Array, Floats, Pixels, Points
from mukam_live.fitter import Fit
from mukam_live.mukam.paper.alignment import align_model
from mukam_live.mukam.paper.box import FaceBox, cut_face, equalised_planes, sift
from mukam_live.mukam.paper.stages import Candidates, FirstStage, SecondStage
from mukam_live.results import Inspection
from mukam_live.shape.pdm import ShapeModel, to_parameters, to_points


class PaperWeights(NamedTuple):
    shape: ShapeModel
    s1: FirstStage
    s2: SecondStage
    face_platt: Annotated[Floats, "2"]
    """Eq. 13's a and b, from a fit's `evidence` to the chance that it is on a face. The paper has no such check."""

    def check(self) -> None:
        if not len(self.shape.mean) == len(self.s1.rois) == len(self.s2.machines):
            raise ValueError("the shape model, S1 and S2 are for different landmarks")


class Sighting(NamedTuple):
    """Both stages' sparse maps of one face."""

    box: FaceBox
    candidates: Candidates
    likelihoods: Floats
    stage_seconds: dict[str, float]


class PaperFitter:
    """It keeps nothing between calls, so threads may share it."""

    def __init__(self, weights: PaperWeights) -> None:
        self._weights = weights

    def look(self, pixels: Pixels, start: Points) -> Sighting:
        model, s1, s2, _ = self._weights
        began = time.perf_counter()
        box = cut_face(pixels, model.mean, start)
        candidates = s1.propose(equalised_planes(box.grey))
        proposed = time.perf_counter()
        likelihoods = s2.likelihoods(sift(box.grey, candidates.places), candidates.counts)
        return Sighting(box, candidates, likelihoods, {"S1": proposed - began, "S2": time.perf_counter() - proposed})

    def fit(self, pixels: Pixels, start: Points) -> Fit:
        model, _, s2, (slope, offset) = self._weights
        box, candidates, likelihoods, _ = self.look(pixels, start)
        shape = to_points(model, align_model(model, candidates.places, likelihoods))
        point_confidence = s2.likelihoods(sift(box.grey, shape[:, None]), np.ones(len(shape), np.int64))[:, 0]
        confidence = np.exp(-np.logaddexp(0, slope * evidence(point_confidence) + offset))
        points = box.outside(shape)
        return Fit(to_parameters(model, points), points, point_confidence, float(confidence))

    def refit(self, pixels: Pixels, start: Points) -> Fit:
        """The paper has no warm start: the last shape only places the box."""
        return self.fit(pixels, start)

    def inspect(self, pixels: Pixels, start: Points) -> Inspection:
        box, (responses, places, _), likelihoods, seconds = self.look(pixels, start)
        began = time.perf_counter()
        align_model(self._weights.shape, places, likelihoods)
        seconds["Gauss-Newton"] = time.perf_counter() - began
        corners = self._weights.s1.rois[:, [[0, 0], [1, 0], [1, 1], [0, 1]], [0, 1]] - 0.5
        side = max(max(response.shape) for response in responses)
        maps = np.array([cv2.resize(response, (side, side)) for response in responses])
        return Inspection(box.outside(corners), maps, box.outside(places), likelihoods, seconds)


def evidence(point_confidence: Array) -> float:
    """How much the fitted points look like their landmarks."""
    return float(np.log(point_confidence + 1e-6).mean())
