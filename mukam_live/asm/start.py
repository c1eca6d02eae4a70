"""Places and adjusts the starting shape by the detected components (Section IV)."""

from collections.abc import Sequence

import numpy as np

from mukam_live.arrays import Array, Points
from mukam_live.asm.pyramid import FACE
from mukam_live.shape.pdm import RIGID, ShapeModel

START_SPREAD = (0.07, 0.08, 0.05 * FACE, 0.05 * FACE)
"""Standard deviations of a rough start's scale, roll in radians, and position."""
DETECTION_SPREAD = 0.015 * FACE
IMPLAUSIBLE = 14.0
"""A squared Mahalanobis distance that one true detection in a thousand exceeds."""


def adjust_start(shape: ShapeModel, start: Points, found: Sequence[tuple[Array, Array]]) -> Points:
    """The likeliest shape given `found`: each component's landmarks and centre. All are in the mean shape's units.

    Under the shape model the centres are jointly Gaussian, so each can be tested against what the others predict.
    """
    ones = np.ones((len(start), 1))
    moves = shape.basis * np.sqrt(shape.variances, dtype=float)
    moves[:, :, :RIGID] = np.dstack([start, start[:, ::-1] * (-1, 1), ones * (1, 0), ones * (0, 1)]) * START_SPREAD
    found = list(found)
    while found:
        effects = np.concatenate([moves[members].mean(0) for members, _ in found])
        misses = np.concatenate([centre - start[members].mean(0) for members, centre in found])
        precision = np.linalg.inv(effects @ effects.T + DETECTION_SPREAD**2 * np.eye(len(misses)))
        pulls = precision @ misses
        each = [slice(row, row + 2) for row in range(0, len(misses), 2)]
        surprises = [pulls[rows] @ np.linalg.solve(precision[rows, rows], pulls[rows]) for rows in each]
        if max(surprises) < IMPLAUSIBLE:
            return start + moves @ (pulls @ effects)
        del found[int(np.argmax(surprises))]
    return start
