"""The face, upright and at one size, at three resolutions."""

import numpy as np

from mukam_live.arrays import Floats, Pixels, aligned_zeros
from mukam_live.compiled import kernel
from mukam_live.features.crop import crop_grey

FACE = 80
"""A face's width in the mean shape's units, which are pixels of the finest level."""
SIDE = 112
MIDDLE = (SIDE - 1) / 2
LEVELS = 3

Pyramid = tuple[Floats, ...]


def empty_pyramid() -> Pyramid:
    return tuple(aligned_zeros(SIDE >> level, SIDE >> level) for level in range(LEVELS))


@kernel
def fill_pyramid(pixels: Pixels, turn: complex, shift: complex, taps: int, pyramid: Pyramid) -> None:
    """A point in the mean shape's units, from each level's middle, is at `turn * point + shift` in the picture."""
    crop_grey(pixels, turn, shift - turn * complex(MIDDLE, MIDDLE), taps, pyramid[0])
    for level in range(1, LEVELS):
        fine, coarse = pyramid[level - 1], pyramid[level]
        for y in range(len(coarse)):
            top, bottom = fine[2 * y], fine[2 * y + 1]
            for x in range(len(coarse)):
                coarse[y, x] = np.float32(0.25) * (top[2 * x] + top[2 * x + 1] + bottom[2 * x] + bottom[2 * x + 1])
