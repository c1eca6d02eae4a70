"""Whether a fit is on a face, and whether each landmark is in its place."""

from typing import Annotated, NamedTuple

import numpy as np
from numpy.typing import NDArray

from mukam_live.arrays import Array, Floats
from mukam_live.compiled import kernel

_FAINT = 3.0
"""Grey levels across two pixels of the coarsest level, under which an edge counts for less."""


class Calibration(NamedTuple):
    template: Annotated[Floats, "2 26 26"]
    """The faces' mean `edge_directions`. Profiles alone cannot tell a face from clutter: they find edges anywhere."""
    face: Annotated[NDArray[np.float64], "4"]
    """A logistic regression on `evidence`, with its bias last."""
    point: Annotated[NDArray[np.float64], "3"]
    """The same, on a landmark's matches at the two finer levels."""


@kernel
def edge_directions(plane: Floats) -> Floats:
    """(2, side − 2, side − 2): the gradient, cut to a length under 1."""
    side = len(plane) - 2
    edges = np.empty((2, side, side), np.float32)
    for y in range(side):
        for x in range(side):
            across, down = plane[y + 1, x + 2] - plane[y + 1, x], plane[y + 2, x + 1] - plane[y, x + 1]
            gain = np.float32(1) / np.sqrt(across * across + down * down + np.float32(_FAINT**2))
            edges[0, y, x], edges[1, y, x] = gain * across, gain * down
    return edges


@kernel
def evidence(template: Floats, coarsest: Floats, matches: Array) -> tuple[float, float, float]:
    """The mean match at the two finer levels, and the whole face's likeness to the template."""
    edges, weights, likeness = edge_directions(coarsest).reshape(-1), template.reshape(-1), np.float32(0)
    for k in range(len(edges)):
        likeness += edges[k] * weights[k]
    return matches[0].mean(), matches[1].mean(), float(likeness)


@kernel
def chances(calibration: Calibration, coarsest: Floats, matches: Array) -> tuple[Array, float]:
    """That each landmark is visible and well placed, and that the shape is on a face."""
    template, face, point = calibration
    fine, coarse, likeness = evidence(template, coarsest, matches)
    on_face = 1 / (1 + np.exp(-(face[0] * fine + face[1] * coarse + face[2] * likeness + face[3])))
    if not on_face >= 0:  # A start with no size gives NaN.
        return np.zeros(matches.shape[1]), 0.0
    return on_face / (1 + np.exp(-(point[0] * matches[0] + point[1] * matches[1] + point[2]))), on_face
