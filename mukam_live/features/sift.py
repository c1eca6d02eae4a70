"""SIFT descriptors at sub-pixel points, read from the orientation pyramid."""

import numpy as np

from mukam_live import simd
from mukam_live.arrays import Floats
from mukam_live.compiled import kernel
from mukam_live.features.orientations import BINS, BORDER

SIFT_SIZE = 128

FLAT_SHARE = 0.15
"""A patch with less than this share of the crop's contrast fades, so that noise is not blown up into a pattern."""


@kernel
def describe(pyramid: Floats, level: int, points: Floats, descriptors: Floats) -> None:
    """Fill `descriptors[..., 128]` for `points[..., 2]`, in crop pixels: 4×4 cells of 4 << level pixels, 8 bins each.

    The values are the square roots of the L1-normalised histogram (RootSIFT), so that their Euclidean distance
    stands in for the histograms' χ² distance.
    """
    padded = pyramid.shape[1]
    stride = padded * BINS
    last, shrink = np.float32(((padded - 2 * BORDER) >> level) - 1), np.float32(0.5 / (1 << level))
    floor = np.float32(FLAT_SHARE * 16 * _contrast(pyramid) + 1e-3)
    zero, half, one = np.float32(0), np.float32(0.5), np.float32(1)
    flat_points = points.reshape(-1)
    for i in range(points.size // 2):
        x, y = (flat_points[2 * i] + half) * shrink - half, (flat_points[2 * i + 1] + half) * shrink - half
        x, y = min(x, last) if x > zero else zero, min(y, last) if y > zero else zero
        column, row = int(x), int(y)
        across, down = x - np.float32(column), y - np.float32(row)
        sides = simd.low_halves(simd.splat(one - across), simd.splat(across))
        upper, lower = sides * simd.splat(one - down), sides * simd.splat(down)
        corner = (level * padded + BORDER + row - 3) * stride + (BORDER + column - 3) * BINS
        mass = simd.splat(0)
        for pair in range(8):
            at = corner + pair // 2 * 2 * stride + pair % 2 * 4 * BINS
            left = simd.load(pyramid, at) * upper + simd.load(pyramid, at + stride) * lower
            right = simd.load(pyramid, at + 16) * upper + simd.load(pyramid, at + stride + 16) * lower
            cells = simd.low_halves(left, right) + simd.high_halves(left, right)
            simd.store(descriptors, i * SIFT_SIZE + pair * 16, cells)
            mass += cells
        scale = simd.splat(one / (simd.total(mass) + floor))
        for at in range(i * SIFT_SIZE, (i + 1) * SIFT_SIZE, 16):
            simd.store(descriptors, at, simd.sqrt(simd.load(descriptors, at) * scale))


@kernel
def _contrast(pyramid: Floats) -> float:
    """The mean gradient in the middle half of the crop, where the face is."""
    size = (pyramid.shape[1] - 2 * BORDER) >> (len(pyramid) - 1)
    first, last = BORDER + size // 4, BORDER + size - size // 4
    total = np.float32(0)
    for y in range(first, last):
        for x in range(first, last):
            for orientation in range(BINS):
                total += pyramid[len(pyramid) - 1, y, x, orientation]
    return total / (last - first) ** 2
