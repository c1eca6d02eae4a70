"""Similarity transforms. A point x + iy maps to `turn * (x + iy) + shift`, so `turn` holds scale and roll."""

import numpy as np

from mukam_live.arrays import Points
from mukam_live.compiled import kernel


@kernel
def transform(points: Points, turn: complex, shift: complex) -> Points:
    moved = np.empty((len(points), 2))
    for i in range(len(points)):
        point = turn * complex(points[i, 0], points[i, 1]) + shift
        moved[i, 0], moved[i, 1] = point.real, point.imag
    return moved


@kernel
def invert(turn: complex, shift: complex) -> tuple[complex, complex]:
    inverse = turn.conjugate() * (1 / (turn.real**2 + turn.imag**2))
    return inverse, -inverse * shift


@kernel
def align(source: Points, target: Points, weights: np.ndarray | None = None) -> tuple[complex, complex]:
    """The (turn, shift) that takes `source` closest to `target`, by weighted least squares."""
    source_sum = target_sum = product = 0j
    mass = spread = 0.0
    for i in range(len(source)):
        weight = 1.0 if weights is None else weights[i]
        here, there = complex(source[i, 0], source[i, 1]), complex(target[i, 0], target[i, 1])
        mass += weight
        source_sum += weight * here
        target_sum += weight * there
        product += weight * here.conjugate() * there
        spread += weight * (here.real**2 + here.imag**2)
    centre = source_sum * (1 / mass)
    turn = (product - centre.conjugate() * target_sum) * (1 / (spread - (centre.conjugate() * source_sum).real))
    return turn, target_sum * (1 / mass) - turn * centre


@kernel
def mean_distance(first: Points, second: Points) -> float:
    total = 0.0
    for i in range(len(first)):
        total += np.sqrt((first[i, 0] - second[i, 0]) ** 2 + (first[i, 1] - second[i, 1]) ** 2)
    return total / len(first)
