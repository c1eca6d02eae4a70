"""What the networks see: a grey patch with its local brightness and contrast taken out."""

import numpy as np

from mukam_live import simd
from mukam_live.arrays import Array, Floats, Pixels
from mukam_live.compiled import kernel
from mukam_live.features.crop import crop_grey

_REACH = 3
_BOX = 2 * _REACH + 1


def _lattice(count: int, stride: int) -> Array:
    """Points spread evenly over one pixel."""
    across = np.arange(count) - count // 2
    return (across + 1j * across[(across * stride + count // 2) % count]) / count


_SPARSE, _DENSE = _lattice(5, 2), _lattice(13, 5)


@kernel
def cut_patch(pixels: Pixels, centre: complex, step: complex, rows: int, columns: int) -> Floats:
    """(rows, columns, 1) around `centre`, with `step` from one pixel to the next. It needs 16 columns or more."""
    grey = np.empty((rows + 2 * _REACH, columns + 2 * _REACH), np.float32)
    corner = centre - step * complex(grey.shape[1] - 1, grey.shape[0] - 1) * 0.5
    if abs(step) < 2.5:
        crop_grey(pixels, step, corner, 1, grey)
    else:
        _shrink(pixels, step, corner, _SPARSE if abs(step) < 14 else _DENSE, grey)
    return _standardise(grey)


@kernel
def _shrink(pixels: Pixels, step: complex, corner: complex, taps: Array, grey: Floats) -> None:
    """As `crop_grey`, from whole pixels: at these scales interpolation adds nothing but most of the cost."""
    height, width, channels = pixels.shape
    columns, zero, right, bottom = grey.shape[1], np.float32(0), np.float32(width - 1), np.float32(height - 1)
    last, next_channel = np.int32(height * width - 8), np.uint32(8 if channels > 1 else 0)  # A word is 8 bytes.
    # One row's taps lie end to end, so that each loop below is long enough to vectorise.
    places = (step * (taps.reshape(-1, 1) + np.arange(columns)) + 0.5 + 0.5j).ravel()
    across, down = places.real.astype(np.float32), places.imag.astype(np.float32)
    words, levels = np.empty(len(places), np.uint32), np.empty(len(places), np.float32)
    for row in range(len(grey)):
        first = corner + step * 1j * row
        for i in range(len(words)):
            x, y = across[i] + np.float32(first.real), down[i] + np.float32(first.imag)
            x, y = min(x, right) if x > zero else zero, min(y, bottom) if y > zero else zero
            words[i] = min(np.int32(np.int32(y) * width + np.int32(x)), last) * channels
        for i in range(len(words)):
            words[i] = simd.load_word(pixels, words[i])
        for i in range(len(words)):
            green = np.uint32(words[i] >> next_channel)
            levels[i] = np.int32(np.uint8(words[i]) + 5 * np.uint8(green) + 2 * np.uint8(green >> next_channel))
        for start in range(0, columns, simd.LANES):
            column, total = min(start, columns - simd.LANES), simd.splat(0)
            for tap in range(len(taps)):
                total += simd.load(levels, tap * columns + column)
            simd.store(grey, row * columns + column, total * simd.splat(1 / (8 * len(taps))))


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
