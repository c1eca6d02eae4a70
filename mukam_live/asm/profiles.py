"""Normalised derivative profiles through each landmark, and the Mahalanobis search along them (Eq. 4).

Each landmark has two lines: its normal, and its tangent, which stops corners from sliding along their contour. One
vector holds eight places on each.
"""

import numpy as np

from mukam_live import simd
from mukam_live.arrays import Floats, Points
from mukam_live.compiled import kernel

PLACES = simd.HALF
HERE = PLACES // 2
"""The place that is centred on the landmark."""
OFFSETS = np.arange(PLACES, dtype=np.float32) - HERE
LENGTH = simd.LANES - PLACES
"""Derivatives in a profile. The grey levels along a line then fill one vector."""
TERMS = LENGTH + 1

_ALONG = np.arange(simd.LANES, dtype=np.float32) - np.float32(HERE + LENGTH / 2)
_FLAT = 4.0
"""Grey levels added to a profile's total change before it is divided by that, so that noise is not blown up."""
_NEARNESS = np.exp(-0.5 * (OFFSETS / 1.2) ** 2)
_NO_MATCH = 0.3
"""The weight of staying put, which wins where a landmark is hidden."""


@kernel
def read_profiles(plane: Floats, level: int, points: Points, normals: Points) -> Floats:
    """(landmarks, TERMS, 2, PLACES): each place's derivatives, divided by their total size, and then a 1."""
    lines = _sample_lines(plane, level, points, normals)
    profiles = np.empty((len(points), TERMS, 2, PLACES), np.float32)
    for i in range(len(points)):
        normal, tangent, out = 2 * i * simd.LANES, (2 * i + 1) * simd.LANES, i * TERMS * simd.LANES
        total, last = simd.splat(_FLAT), simd.low_halves(simd.load(lines, normal), simd.load(lines, tangent))
        for k in range(LENGTH):
            grey = simd.two_rows(lines, normal + k + 1, tangent - normal)
            simd.store(profiles, out + k * simd.LANES, grey - last)
            total, last = total + simd.maximum(grey - last, last - grey), grey
        gain = simd.splat(1) / total
        for at in range(out, out + LENGTH * simd.LANES, simd.LANES):
            simd.store(profiles, at, simd.load(profiles, at) * gain)
        simd.store(profiles, out + LENGTH * simd.LANES, simd.splat(1))
    return profiles


@kernel
def _sample_lines(plane: Floats, level: int, points: Points, normals: Points) -> Floats:
    count = 2 * len(points) * simd.LANES
    xs, ys, greys = np.empty(count, np.float32), np.empty(count, np.float32), np.empty(count, np.float32)
    along, middle = simd.load(_ALONG, 0), (len(plane) - 1) / 2
    for i in range(len(points)):
        x, y = points[i, 0] / (1 << level) + middle, points[i, 1] / (1 << level) + middle
        step = complex(normals[i, 0], normals[i, 1])
        for line in range(2 * i, 2 * i + 2):
            simd.store(xs, line * simd.LANES, simd.splat(x) + along * simd.splat(step.real))
            simd.store(ys, line * simd.LANES, simd.splat(y) + along * simd.splat(step.imag))
            step *= 1j
    _interpolate(plane, xs, ys, greys)
    return greys


@kernel
def _interpolate(plane: Floats, xs: Floats, ys: Floats, greys: Floats) -> None:
    """Bilinear, with repeating edges. The fetches have a loop of their own, so that the other two vectorise."""
    side, raw = np.int32(len(plane)), plane.reshape(-1).view(np.uint8)
    zero, edge = np.float32(0), np.float32(side - 1.001)
    corners = np.empty(len(greys), np.uint32)
    for k in range(len(greys)):
        x = min(xs[k], edge) if xs[k] > zero else zero  # In this order NaN becomes 0.
        y = min(ys[k], edge) if ys[k] > zero else zero
        column, row = np.int32(x), np.int32(y)
        corners[k], xs[k], ys[k] = row * side + column, x - np.float32(column), y - np.float32(row)
    pairs = np.empty((2, len(greys)), np.uint64)
    for k in range(len(greys)):
        pairs[0, k], pairs[1, k] = simd.load_word(raw, 4 * corners[k]), simd.load_word(raw, 4 * (corners[k] + side))
    above, below = pairs[0].view(np.float32), pairs[1].view(np.float32)
    for k in range(len(greys)):
        left = above[2 * k] + ys[k] * (below[2 * k] - above[2 * k])
        right = above[2 * k + 1] + ys[k] * (below[2 * k + 1] - above[2 * k + 1])
        greys[k] = left + xs[k] * (right - left)


@kernel
def likelihood_ratios(profiles: Floats, forms: Floats) -> Floats:
    """(landmarks, 2, PLACES): how much likelier each place's profile is on the landmark than beside it.

    The logarithm is a difference of two Mahalanobis distances. `forms`, (landmarks, TERMS, TERMS, 2), holds it as an
    upper-triangular matrix for each line.
    """
    ratios = np.empty((len(profiles), 2, PLACES), np.float32)
    for i in range(len(profiles)):
        score, first = simd.splat(0), i * TERMS
        for row in range(TERMS):
            inner = simd.splat(0)
            for k in range(TERMS):
                if k >= row:  # Loops of fixed length unroll.
                    weight = simd.load_spread(forms, 2 * ((first + row) * TERMS + k))
                    inner += weight * simd.load(profiles, (first + k) * simd.LANES)
            score += inner * simd.load(profiles, (first + row) * simd.LANES)
        # (1 + score / 64) ** 64 is close to the exponential. The limits keep it finite and clear of denormals.
        ratio = simd.splat(1) + simd.minimum(simd.maximum(score, simd.splat(-16)), simd.splat(16)) * simd.splat(1 / 64)
        for _ in range(6):
            ratio *= ratio
        simd.store(ratios, i * simd.LANES, ratio)
    return ratios


@kernel
def best_places(ratios: Floats, level: int, points: Points, normals: Points) -> Points:
    """Each landmark moved to the mean of its places, weighted by their likelihood and nearness."""
    targets = points.copy()
    for i in range(len(points)):
        step = complex(normals[i, 0], normals[i, 1]) * (1 << level)
        for line in range(2):
            mass, moment = np.float32(_NO_MATCH), np.float32(0)
            for k in range(PLACES):
                mass += ratios[i, line, k] * _NEARNESS[k]
                moment += ratios[i, line, k] * _NEARNESS[k] * OFFSETS[k]
            targets[i, 0] += moment / mass * step.real
            targets[i, 1] += moment / mass * step.imag
            step *= 1j
    return targets
