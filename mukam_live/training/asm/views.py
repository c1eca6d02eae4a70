"""Training faces as the fitter sees them."""

from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from mukam_live.arrays import Array, Points
from mukam_live.asm.pyramid import FACE, Pyramid, empty_pyramid, fill_pyramid
from mukam_live.shape.similarity import align, invert, transform
from mukam_live.training.samples import Sample


class View(NamedTuple):
    pyramid: Pyramid
    points: Points
    """The labels, in the mean shape's units."""
    visible: Array


def displaced(mean: Points, points: Points, spread: float, rng: Generator) -> tuple[complex, complex]:
    """The similarity from `mean` to `points`, off by about `spread` in scale, roll and face widths."""
    turn, shift = align(mean, points)
    return turn * np.exp(complex(*rng.normal(0, spread, 2))), shift + turn * FACE * complex(
        *rng.normal(0, spread / 2, 2)
    )


def view_of(sample: Sample, mean: Points, spread: float, taps: int, rng: Generator) -> View:
    turn, shift = displaced(mean, sample.points, spread, rng)
    fill_pyramid(sample.pixels, turn, shift, taps, pyramid := empty_pyramid())
    return View(pyramid, transform(sample.points, *invert(turn, shift)), sample.visible)
