"""What the networks see: a grey patch with its local brightness and contrast taken out."""

import numpy as np

from mukam_live import simd
from mukam_live.arrays import Floats, Pixels
from mukam_live.compiled import kernel
from mukam_live.features.crop import crop_grey

_REACH = 3
_BOX = 2 * _REACH + 1


@kernel
def cut_patch(pixels: Pixels, centre: complex, step: complex, rows: int, columns: int) -> Floats:
    """(rows, columns, 1) around `centre`, with `step` from one pixel to the next. It needs 16 columns or more."""
    grey = np.empty((rows + 2 * _REACH, columns + 2 * _REACH), np.float32)
    corner = centre - step * complex(grey.shape[1] - 1, grey.shape[0] - 1) * 0.5
    crop_grey(pixels, step, corner, 1 if abs(step) < 2.5 else 2 if abs(step) < 7 else 5, grey)
    return _standardise(grey)


@kernel
def _standardise(grey: Floats) -> Floats:
    """Each pixel less the mean of the box around it, over the box's deviation."""
    width = grey.shape[1]
    rows, columns = grey.shape[0] - 2 * _REACH, width - 2 * _REACH
    patch, sums = np.empty((rows, columns, 1), np.float32), np.empty((2, width), np.float32)
    for y in range(rows):
        for start in range(0, width, simd.LANES):
            x = min(start, width - simd.LANES)
            total = squares = simd.splat(0)
            for down in range(_BOX):
                level = simd.load(grey, (y + down) * width + x)
                total, squares = total + level, squares + level * level
            simd.store(sums, x, total)
            simd.store(sums, width + x, squares)
        for start in range(0, columns, simd.LANES):
            x = min(start, columns - simd.LANES)
            total = squares = simd.splat(0)
            for across in range(_BOX):
                total, squares = total + simd.load(sums, x + across), squares + simd.load(sums, width + x + across)
            mean = total * simd.splat(1 / _BOX**2)
            # The variance has a floor, of 2% of the mean and half a grey level, so that a flat wall stays flat.
            variance = squares * simd.splat(1 / _BOX**2) - mean * mean * simd.splat(1 - 0.02**2) + simd.splat(0.25)
            level = simd.load(grey, (y + _REACH) * width + x + _REACH)
            simd.store(patch, y * columns + x, (level - mean) / simd.sqrt(variance))
    return patch
