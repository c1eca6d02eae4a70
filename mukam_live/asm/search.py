"""The ASM's loop: move each landmark along its profiles, fit the shape model, and repeat, from coarse to fine."""

from typing import Annotated, NamedTuple

import numpy as np

from mukam_live.arrays import Array, Floats, Pixels, Points
from mukam_live.asm.profiles import HERE, best_places, likelihood_ratios, read_profiles
from mukam_live.asm.pyramid import LEVELS, Pyramid, fill_pyramid
from mukam_live.compiled import kernel
from mukam_live.shape.pdm import RIGID, ShapeModel, to_parameters, to_points
from mukam_live.shape.similarity import align, invert, transform

MOST_DEVIATIONS = 3.0
CONVERGED = 0.05
"""The root mean square move, in a level's pixels, under which that level is done."""
NOISE = (1.0, 3.0, 8.0)
"""At each level, the variance of a profile search's miss. Modes with less variance than that are damped."""


class Profiles(NamedTuple):
    normals: Annotated[Points, "points 2"]
    """Unit vectors on the mean shape. They turn with the face."""
    forms: Annotated[Floats, "3 points 9 9 2"]
    """For each level, finest first: see `likelihood_ratios`."""


@kernel
def search(
    shape: ShapeModel,
    profiles: Profiles,
    pixels: Pixels,
    start: Points,
    most: tuple[int, ...],
    taps: int,
    pyramid: Pyramid,
) -> tuple[Array, Points, Array, int]:
    """Run up to `most[level]` iterations at each level.

    Gives the parameters and points in the picture; the matches, (levels, landmarks), which say from 0 to 1 how well
    each landmark's profiles fitted; and the number of iterations.
    """
    turn, shift = align(shape.mean, start)
    fill_pyramid(pixels, turn, shift, taps, pyramid)
    back_turn, back_shift = invert(turn, shift)
    points = transform(start, back_turn, back_shift)
    parameters = to_parameters(shape, points)
    matches, iterations = np.zeros((LEVELS, len(points))), 0
    for level in range(LEVELS - 1, -1, -1):
        for _ in range(most[level]):
            seen = read_profiles(pyramid[level], level, points, profiles.normals)
            ratios = likelihood_ratios(seen, profiles.forms[level])
            parameters = fit_shape(shape, best_places(ratios, level, points, profiles.normals), NOISE[level])
            before, points, moved = points, to_points(shape, parameters), 0.0
            for i in range(len(points)):
                moved += (points[i, 0] - before[i, 0]) ** 2 + (points[i, 1] - before[i, 1]) ** 2
                matches[level, i] = 1 - 0.5 / (1 + ratios[i, 0, HERE]) - 0.5 / (1 + ratios[i, 1, HERE])
            iterations += 1
            if moved < len(points) * (CONVERGED * (1 << level)) ** 2:
                break
    points = transform(points, turn, shift)
    turn, shift = turn * complex(parameters[0], parameters[1]), shift + turn * complex(parameters[2], parameters[3])
    parameters[0], parameters[1], parameters[2], parameters[3] = turn.real, turn.imag, shift.real, shift.imag
    return parameters, points, matches, iterations


@kernel
def fit_shape(shape: ShapeModel, targets: Points, noise: float) -> Array:
    """Eq. 3, with each mode damped for the targets' `noise` and held within ±3 √λ."""
    parameters = to_parameters(shape, targets)
    for k in range(RIGID, len(parameters)):
        variance = shape.variances[k]
        limit = MOST_DEVIATIONS * np.sqrt(variance)
        parameters[k] = min(max(parameters[k] * variance / (variance + noise), -limit), limit)
    return parameters
