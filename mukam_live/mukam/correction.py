"""A learned correction prepares a rough start: one supervised-descent step from coarse descriptors to the shape."""

from typing import NamedTuple

import numpy as np

from mukam_live.arrays import Array, Floats, Pixels, Points
from mukam_live.compiled import kernel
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


@kernel
def describe_points(pyramid: Floats, level: int, points: Points) -> Floats:
    places = np.empty((len(points), 1, 2), np.float32)
    for i in range(len(points)):
        places[i, 0, 0], places[i, 0, 1] = points[i, 0], points[i, 1]
    descriptors = np.empty((len(points), 1, SIFT_SIZE), np.float32)
    describe(pyramid, level, places, descriptors)
    return descriptors


def project(projection: Dense, descriptors: Floats) -> Floats:
    compact = np.empty((len(descriptors), 1, COMPACT), np.float32)
    apply_dense(projection, descriptors, compact, -np.inf)
    return compact.reshape(1, 1, -1)


def corrected(correction: Correction, view: View, pixels: Pixels, parameters: Array) -> Array:
    view.look(pixels, parameters)
    compact = project(correction.projection, describe_points(view.pyramid, correction.level, view.points))
    moves = np.empty((1, 1, padded(view.points.size)), np.float32)
    apply_dense(correction.regression, compact, moves, -np.inf)
    return to_parameters(view.model, view.outside(view.points + moves[0, 0, : view.points.size].reshape(-1, 2)))
