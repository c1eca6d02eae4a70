"""Lines 1 to 5 of Algorithm 1: each landmark's candidates, and their likelihoods."""

from collections.abc import Sequence
from typing import Annotated, NamedTuple

import numpy as np
from numpy.typing import NDArray

from mukam_live.arrays import Array, Floats
from mukam_live.features.sift import SIFT_SIZE
from mukam_live.mukam.exact import EXPONENTIAL_CHI2, ExactMachine, Kernel
from mukam_live.mukam.paper.box import BOX, MARGIN, SCALES
from mukam_live.mukam.s1 import ROI, convolve, find_maxima
from mukam_live.mukam.s2 import calibrate

TAPS = 7
MOST_CANDIDATES = 64
"""Of a map's local maxima, the highest. Few maps have more."""


class Candidates(NamedTuple):
    responses: list[Floats]
    """Each ROI's dense map."""
    places: Floats
    """(landmarks, MOST_CANDIDATES, 2), on the canvas, S1's best first."""
    counts: Array


class FirstStage(NamedTuple):
    rois: Annotated[NDArray[np.int64], "points 2 2"]
    """Each ROI's top left pixel, and the first beyond its bottom right."""
    filters: Annotated[Floats, "points 4 7 7"]
    """w of Eq. 12, with the betas folded in."""
    betas: Annotated[Floats, "points 4"]

    def check(self) -> None:
        first, beyond = self.rois[:, 0], self.rois[:, 1]
        if not ((first >= MARGIN) & (first < beyond) & (beyond <= MARGIN + BOX)).all():
            raise ValueError("an ROI is empty or leaves the face's box")

    def propose(self, planes: Floats) -> Candidates:
        places, counts = np.empty((len(self.rois), MOST_CANDIDATES, 2), np.float32), np.empty(len(self.rois), np.int64)
        responses = [_respond(planes, *landmark) for landmark in zip(self.filters, self.rois, strict=True)]
        for i, response in enumerate(responses):
            find_maxima(response[None], self.rois[i, :1], places[i : i + 1], counts[i : i + 1])
        return Candidates(responses, places, counts)


class SecondStage(NamedTuple):
    machines: tuple[ExactMachine, ...]
    platt: Annotated[Floats, "points 2"]
    """a and b of Eq. 13."""

    def check(self) -> None:
        if [machine.support.shape[::2] for machine in self.machines] != [(SCALES, SIFT_SIZE)] * len(self.platt):
            raise ValueError(f"S2 needs a machine on {SCALES} scales of SIFT for each landmark")

    def decide(self, descriptors: Floats, counts: Sequence[int] | Array, kernel: Kernel = EXPONENTIAL_CHI2) -> Floats:
        """For `descriptors[scale, landmark, k]`. Places past a landmark's count get minus infinity."""
        decisions = np.full(descriptors.shape[1:3], -np.inf, np.float32)
        for i, (machine, count) in enumerate(zip(self.machines, counts, strict=True)):
            decisions[i, :count] = machine.decide(descriptors[:, i, :count], kernel)
        return decisions

    def likelihoods(self, descriptors: Floats, counts: Array) -> Floats:
        likelihoods = self.decide(descriptors, counts)
        calibrate(self.platt, likelihoods, counts, likelihoods)
        return likelihoods


def _respond(planes: Floats, filters: Floats, roi: Array) -> Floats:
    """`convolve` fills square tiles, so cover the ROI with them."""
    (left, top), (right, bottom) = roi.tolist()
    corners = np.array([[(x, y) for x in range(left, right, ROI)] for y in range(top, bottom, ROI)])
    rows, columns, _ = corners.shape
    tiles = np.empty((rows * columns, ROI, ROI), np.float32)
    convolve(planes, filters[None].repeat(len(tiles), 0), corners.reshape(-1, 2), tiles)
    whole = tiles.reshape(rows, columns, ROI, ROI).swapaxes(1, 2).reshape(rows * ROI, columns * ROI)
    return whole[: bottom - top, : right - left].copy()
