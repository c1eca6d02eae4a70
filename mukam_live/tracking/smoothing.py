"""Steadiness without lag: measured motion carries the points, and each new fit is blended in slowly."""

import numpy as np

from mukam_live.arrays import Array, Points
from mukam_live.compiled import kernel
from mukam_live.scheme import Scheme
from mukam_live.tracking.motion import Motion

CALM_RATE = 0.6
"""The share of the fit that is blended in each second, while it agrees with the flow."""
MOVING_RATE = 1.8
"""Added while the head moves: flow then drifts, and jitter does not show."""
AGREEMENT = 0.0085
"""In face sizes: the gap between fit and flow that the fit's own noise explains."""
EYE_SHARE = 0.2
"""Of that, for the eyes. Their fit is the least noisy, and flow cannot follow a lid over what it was matching."""


class Smoother:
    def __init__(self, points: Points, scheme: Scheme, strength: float) -> None:
        self.points, self._strength = points, strength
        self._agreements = np.full(len(points), AGREEMENT * strength**0.5)
        self._agreements[[*scheme.parts.get("left_eye", ()), *scheme.parts.get("right_eye", ())]] *= EYE_SHARE
        self._drift = np.zeros_like(points)
        self._count = 1

    def update(self, fitted: Points, motion: Motion, size: float, elapsed: float) -> Points:
        if not self._strength or not motion.trusted:
            self.points, self._count = fitted, 1
            self._drift[:] = 0
            return fitted
        self._count += 1
        rate = CALM_RATE + MOVING_RATE * motion.head_clarity
        # A young track takes the plain mean of its fits.
        calm = max(1 / (1 + (self._count - 1) * self._strength), min(1.0, rate * elapsed / self._strength))
        turn, shift = 1 + (motion.turn - 1) * motion.head_clarity, motion.shift * motion.head_clarity
        self.points = carried(self.points, turn, shift, motion.own)
        _blend(self.points, fitted, self._drift, calm, self._agreements, size)
        return self.points


@kernel
def carried(points: Points, turn: complex, shift: complex, own: Array) -> Points:
    moved = np.empty((len(points), 2))
    for i in range(len(points)):
        point = turn * complex(points[i, 0], points[i, 1]) + shift + own[i]
        moved[i, 0], moved[i, 1] = point.real, point.imag
    return moved


@kernel
def _blend(points: Points, fitted: Points, drift: Points, calm: float, agreements: Array, size: float) -> None:
    """The blend quickens with a gap that lasts, and with one that is large."""
    for i in range(len(points)):
        lasting = sudden = 0.0
        for axis in range(2):
            gap = fitted[i, axis] - points[i, axis]
            drift[i, axis] += 0.25 * (gap - drift[i, axis])
            lasting, sudden = lasting + drift[i, axis] ** 2, sudden + gap**2
        doubt = (lasting + 0.08 * sudden) / (agreements[i] * size) ** 2
        share = calm + (1 - calm) * doubt**3 / (4 + doubt**3)
        for axis in range(2):
            points[i, axis] += share * (fitted[i, axis] - points[i, axis])
            drift[i, axis] *= 1 - share
