"""S2: multi-scale SIFT at S1's candidates, and a multi-kernel classifier that gives their likelihoods (§4.3.2)."""

from typing import Annotated, NamedTuple

import numpy as np

from mukam_live import simd
from mukam_live.arrays import Array, Floats
from mukam_live.compiled import kernel
from mukam_live.features.dense import BLOCK, Dense, apply_dense
from mukam_live.features.sift import describe

COMPACT = BLOCK
"""A descriptor's length after PCA."""
CENTRES = BLOCK
"""How many Gaussians stand in for the support vectors of one landmark at one scale."""


class KernelMachine(NamedTuple):
    """Each landmark's exponential-χ² SVM (Eqs. 4 and 10), compressed.

    Its decision is the sum over scales of `slopes·z + Σ weights·exp(−γ|z − centre|²)`, plus a bias, where z is the
    compact descriptor. Groups run over landmarks within scales.
    """

    centres: Dense
    """Gives `2γ centre·z − γ|centre|²`."""
    gammas: Annotated[Floats, "scales points"]
    weights: Annotated[Floats, "scales points 32"]
    slopes: Annotated[Floats, "scales points 32"]
    biases: Annotated[Floats, "points"]
    platt: Annotated[Floats, "points 2"]
    """a and b of Eq. 13."""
    betas: Annotated[Floats, "scales points"]
    """SimpleMKL's weight for each scale. They are already folded into `weights` and `slopes`."""

    def check(self) -> None:
        self.centres.expect(self.gammas.size, COMPACT, CENTRES)


@kernel
def describe_scales(pyramid: Floats, candidates: Floats, descriptors: Floats) -> None:
    """Fill `descriptors[scale * landmarks + landmark, candidate]`."""
    landmarks = len(candidates)
    for scale in range(len(pyramid)):
        describe(pyramid, scale, candidates, descriptors[scale * landmarks : (scale + 1) * landmarks])


@kernel
def list_candidates(candidates: Floats, counts: Array, scales: int) -> tuple[Floats, Array]:
    """The candidates end to end, as (count, 1, 2), and the group of each one's descriptor at each scale in turn."""
    total = sum(counts)
    places, groups = np.empty((total, 1, 2), np.float32), np.empty(scales * total, np.int64)
    row = 0
    for i in range(len(counts)):
        for k in range(counts[i]):
            places[row, 0, 0], places[row, 0, 1] = candidates[i, k, 0], candidates[i, k, 1]
            for scale in range(scales):
                groups[scale * total + row] = scale * len(counts) + i
            row += 1
    return places, groups


@kernel
def decide(machine: KernelMachine, groups: Array, compact: Floats, counts: Array, decisions: Floats) -> None:
    """Fill `decisions[landmark, candidate]` from the compact descriptors of `list_candidates`."""
    exponents = np.empty((len(groups), CENTRES), np.float32)
    apply_dense(machine.centres, groups, compact, exponents, -np.inf)
    scales, first, total = len(machine.gammas), 0, sum(counts)
    for i in range(len(counts)):
        for k in range(counts[i]):
            decision = simd.splat(0)
            for scale in range(scales):
                row = scale * total + first + k
                low, high = simd.load(compact, row * BLOCK), simd.load(compact, row * BLOCK + 16)
                length = simd.splat(machine.gammas[scale, i] * simd.total(low * low + high * high))
                for half, values in ((0, low), (16, high)):
                    gaussians = _exp(simd.load(exponents, row * BLOCK + half) - length)
                    decision += gaussians * simd.load(machine.weights, groups[row] * BLOCK + half)
                    decision += values * simd.load(machine.slopes, groups[row] * BLOCK + half)
            decisions[i, k] = simd.total(decision) + machine.biases[i]
        first += counts[i]


@kernel
def calibrate(platt: Floats, decisions: Floats, counts: Array, likelihoods: Floats) -> None:
    """Eq. 13. A place with no candidate of its own gets 0."""
    for i in range(len(decisions)):
        for k in range(decisions.shape[1]):
            odds_against = np.exp(platt[i, 0] * decisions[i, k] + platt[i, 1])
            likelihoods[i, k] = 1 / (1 + odds_against) if k < counts[i] else 0


@kernel
def _exp(exponent: Floats) -> Floats:
    """(1 + x/1024)^1024, within 0.0003 of exp(x) for x <= 0."""
    value = simd.maximum(exponent, simd.splat(-40)) * simd.splat(1 / 1024) + simd.splat(1)
    for _ in range(10):
        value *= value
    return value
