"""What an eye looks like. A shape model moves both lids together, so lid points alone cannot tell a wink."""

import numpy as np

from mukam_live.arrays import Array, Floats, Pixels, Points
from mukam_live.compiled import kernel
from mukam_live.features.crop import crop_grey

SIDE = 12
"""Of the patch, which spans the eye from corner to corner."""
_IRIS_ROWS = (3, 7)
_FLAT = 0.1
"""Open or shut, an eye has a line of lashes. A patch whose rows differ by less than this is something else."""


@kernel
def look_at_eyes(pixels: Pixels, points: Points, corners: Array, patch: Floats, irises: Array, seen: Array) -> None:
    """For each eye, the contrast along it, which is the iris against the whites. Clears `seen` where there is no eye.

    `corners` is (eyes, 2), each pair in the picture's order for an upright face.
    """
    for eye in range(2):
        first, last = corners[eye, 0], corners[eye, 1]
        start = complex(points[first, 0], points[first, 1])
        step = (complex(points[last, 0], points[last, 1]) - start) * (1 / SIDE)
        crop_grey(
            pixels, step, start + step * complex(0.5, (1 - SIDE) / 2), 1 + (step.real**2 + step.imag**2 > 4), patch
        )
        brightness, darkest, lightest = 10.0, np.inf, 0.0  # Not from 0: noise in the dark is no contrast.
        for y in range(SIDE):
            row = 0.0
            for x in range(2, SIDE - 2):
                row += patch[y, x] / (SIDE - 4)
            brightness, darkest, lightest = brightness + row / SIDE, min(darkest, row), max(lightest, row)
        edges = 0.0
        for x in range(1, SIDE - 2):
            edge = 0.0
            for y in range(_IRIS_ROWS[0], _IRIS_ROWS[1]):
                edge += patch[y, x + 1] - patch[y, x]
            edges += abs(edge) / (_IRIS_ROWS[1] - _IRIS_ROWS[0])
        irises[eye] = edges / brightness
        if lightest - darkest < _FLAT * brightness:
            seen[eye] = 0
