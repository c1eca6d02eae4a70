"""A learned correction prepares a rough start: one supervised-descent step from coarse descriptors to the shape."""

from typing import NamedTuple

import numpy as np

from mukam_live.arrays import Array, Floats, Pixels, Points
from mukam_live.features.dense import Dense, apply_dense, padded
from mukam_live.features.sift import SIFT_SIZE, describe
from mukam_live.mukam.s2 import COMPACT
from mukam_live.mukam.view import SIFT_SCALES, View
from mukam_live.shape.pdm import to_parameters


class Correction(NamedTuple):
    level: int
    """Of the orientation pyramid."""
    projection: Dense
    regression: Dense
    """From all landmarks' compact descriptors to their moves."""

    def expect(self, landmarks: int) -> None:
        self.projection.expect(landmarks, SIFT_SIZE, COMPACT)
        self.regression.expect(1, landmarks * COMPACT, 2 * landmarks)
        if self.level not in range(SIFT_SCALES):
            raise ValueError(f"the pyramid has no level {self.level}")


def describe_points(pyramid: Floats, level: int, points: Points) -> Floats:
    descriptors = np.empty((len(points), 1, SIFT_SIZE), np.float32)
    describe(pyramid, level, points[:, None].astype(np.float32), descriptors)
    return descriptors


def project(projection: Dense, descriptors: Floats) -> Floats:
    compact = np.empty((len(descriptors), COMPACT), np.float32)
    apply_dense(projection, np.arange(len(descriptors)), descriptors[:, 0], compact, -np.inf)
    return compact.reshape(1, -1)


def corrected(correction: Correction, view: View, pixels: Pixels, parameters: Array) -> Array:
    view.look(pixels, parameters)
    compact = project(correction.projection, describe_points(view.pyramid, correction.level, view.points))
    moves = np.empty((1, padded(view.points.size)), np.float32)
    apply_dense(correction.regression, np.arange(1), compact, moves, -np.inf)
    return to_parameters(view.model, view.outside(view.points + moves[0, : view.points.size].reshape(-1, 2)))
