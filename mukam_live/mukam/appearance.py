"""The appearance model: S1 proposes candidates, and S2 weighs them into each landmark's evidence."""

from typing import Annotated, NamedTuple

import numpy as np

from mukam_live import simd
from mukam_live.arrays import Array, Floats, Points, aligned_zeros
from mukam_live.compiled import kernel
from mukam_live.features.dense import Dense, apply_dense
from mukam_live.features.sift import SIFT_SIZE
from mukam_live.mukam.s1 import ROI, convolve, favour_near, find_maxima, place_rois
from mukam_live.mukam.s2 import COMPACT, KernelMachine, calibrate, decide, describe_scales, list_candidates
from mukam_live.mukam.view import CENTRE, SIDE, SIFT_SCALES, View

CANDIDATES = 2
DESCRIBED = SIFT_SCALES * COMPACT
EVIDENCE = DESCRIBED + 4
"""Compact descriptors, then the candidates' place against the mean shape (x, y), their likelihood, and their spread.

Each is a mean over the candidates, weighted by likelihood, and scaled to lie within about ±1. The start is left out:
a voter that saw it would lean on it, and drift from frame to frame.
"""
PLACE_UNIT = 24.0


class Appearance(NamedTuple):
    filters: Annotated[Floats, "points 2 7 7"]
    """S1's experts."""
    projection: Dense
    """From SIFT to compact descriptors, for each landmark within each scale."""
    machine: KernelMachine

    def check(self) -> None:
        self.projection.expect(SIFT_SCALES * len(self.filters), SIFT_SIZE, COMPACT)
        if self.machine.gammas.shape != (SIFT_SCALES, len(self.filters)):
            raise ValueError("S1 and S2 are for different landmarks")


class Proposer:
    """S1, with its scratch memory."""

    def __init__(self, filters: Floats) -> None:
        self._filters = filters
        self.corners = np.zeros((len(filters), 2), np.int64)
        self.responses = aligned_zeros(len(filters), ROI, ROI)
        self.candidates = aligned_zeros(len(filters), CANDIDATES, 2)
        self.counts = np.zeros(len(filters), np.int64)

    def propose(self, view: View, reach: float) -> None:
        place_rois(view.points, self._filters, SIDE, self.corners)
        convolve(view.planes, self._filters, self.corners, self.responses)
        favour_near(self.responses, self.corners, view.points, reach)
        find_maxima(self.responses, self.corners, self.candidates, self.counts)


class Assessor:
    """S2, with its scratch memory."""

    def __init__(self, appearance: Appearance, mean: Points) -> None:
        self._appearance, self._mean = appearance, mean
        self._descriptors = aligned_zeros(SIFT_SCALES * len(mean) * CANDIDATES, SIFT_SIZE)
        self._compact = aligned_zeros(len(self._descriptors), COMPACT)
        self.likelihoods = aligned_zeros(len(mean), CANDIDATES)
        self.evidence = aligned_zeros(len(mean), EVIDENCE)

    def assess(self, view: View, candidates: Floats, counts: Array) -> None:
        _, projection, machine = self._appearance
        places, groups = list_candidates(candidates, counts, SIFT_SCALES)
        describe_scales(view.pyramid, places, self._descriptors[:, None])
        apply_dense(projection, groups, self._descriptors, self._compact, -np.inf)
        decide(machine, groups, self._compact, counts, self.likelihoods)
        calibrate(machine.platt, self.likelihoods, counts, self.likelihoods)

    def pool(self, candidates: Floats, counts: Array) -> Floats:
        _pool(self._compact, candidates, counts, self.likelihoods, self._mean, self.evidence)
        return self.evidence


@kernel
def _pool(compact: Floats, candidates: Floats, counts: Array, chances: Floats, mean: Points, evidence: Floats) -> None:
    row, total = 0, sum(counts)
    for i in range(len(mean)):
        first, second = chances[i, 0] + np.float32(1e-9), chances[i, 1]
        share, onward = second / (first + second), COMPACT if counts[i] > 1 else 0
        for scale in range(SIFT_SCALES):
            for lane in range(0, COMPACT, simd.LANES):
                at = (scale * total + row) * COMPACT + lane
                best = simd.load(compact, at)
                pooled = best + (simd.load(compact, at + onward) - best) * simd.splat(share)
                simd.store(evidence, i * EVIDENCE + scale * COMPACT + lane, pooled)
        apart = 0.0
        for axis in range(2):
            gap = candidates[i, 1, axis] - candidates[i, 0, axis]
            evidence[i, DESCRIBED + axis] = (candidates[i, 0, axis] + share * gap - CENTRE - mean[i, axis]) / PLACE_UNIT
            apart += gap * gap
        evidence[i, DESCRIBED + 2] = (first + share * (second - first) - 0.5) / 3
        evidence[i, DESCRIBED + 3] = np.sqrt(share * (1 - share) * apart) / PLACE_UNIT
        row += counts[i]
