"""A pyramid of gradient-orientation maps, pooled once per crop and shared by all of its descriptors."""

import numpy as np

from mukam_live import simd
from mukam_live.arrays import Floats, aligned_zeros
from mukam_live.compiled import kernel

BINS = 8
BORDER = 4
"""Empty cells around each map, so that a descriptor at the crop's edge reads no further."""


def _bin_edges() -> Floats:
    """A gradient is a sum of its two neighbouring bins' directions. A bin's share is the lesser of two projections."""
    angles = np.arange(2 * BINS) * np.pi / 4
    edges = [part(angles + side * np.pi / 4) for side in (1, -1) for part in (np.cos, np.sin)]
    return (np.sqrt(2) * np.array(edges)).astype(np.float32)


_EDGES = _bin_edges()


def empty_pyramid(side: int, levels: int) -> Floats:
    """Room for the maps of a square crop. `side` must be a multiple of 16 and of 2 ** (levels + 1)."""
    padded = side // 2 + 2 * BORDER
    return aligned_zeros(levels, padded, padded, BINS)


@kernel
def pool_orientations(crop: Floats, pyramid: Floats) -> None:
    """Fill `pyramid[level, BORDER + y, BORDER + x, bin]`. Level 0 has half the crop's resolution, level 1 a quarter."""
    side, padded = len(crop), pyramid.shape[1]
    stride = padded * BINS
    gradients = np.zeros((2, side), np.float32)
    row = np.zeros((side + 4) * BINS, np.float32)
    for level in range(len(pyramid)):
        size = side >> level
        origin = (level * padded + BORDER) * stride + BORDER * BINS
        for y in range(size // 2):
            for x in range(0, size // 2 * BINS, simd.LANES):
                simd.store(pyramid, origin + y * stride + x, simd.splat(0))
        for y in range(size):
            if level == 0:
                _bin_row(crop, y, gradients, row)
                _pool_row(row, 2 * BINS, y, size, pyramid, origin)
            else:
                _pool_row(pyramid, origin + (y - padded) * stride, y, size, pyramid, origin)


@kernel
def _bin_row(crop: Floats, y: int, gradients: Floats, row: Floats) -> None:
    side = len(crop)
    here, above, below = y * side, max(y - 1, 0) * side, min(y + 1, side - 1) * side
    for x in range(0, side, simd.LANES):
        simd.store(gradients, side + x, simd.load(crop, below + x) - simd.load(crop, above + x))
        inner = min(x + 1, side - simd.LANES - 1)
        simd.store(gradients, inner, simd.load(crop, here + inner + 1) - simd.load(crop, here + inner - 1))
    ahead_x, ahead_y = simd.load(_EDGES, 0), simd.load(_EDGES, 16)
    behind_x, behind_y = simd.load(_EDGES, 32), simd.load(_EDGES, 48)
    for x in range(0, side, 2):
        across = simd.low_halves(simd.load_one(gradients, x), simd.load_one(gradients, x + 1))
        down = simd.low_halves(simd.load_one(gradients, side + x), simd.load_one(gradients, side + x + 1))
        share = simd.minimum(across * ahead_x + down * ahead_y, across * behind_x + down * behind_y)
        simd.store(row, (x + 2) * BINS, simd.maximum(share, simd.splat(0)))


@kernel
def _pool_row(source: Floats, first: int, y: int, size: int, pyramid: Floats, origin: int) -> None:
    """Add row y of a finer map to the two rows that it touches in the coarser one, weighted 1-3-3-1 each way."""
    stride = pyramid.shape[2] * BINS
    near, far = y // 2, y // 2 + (1 if y % 2 else -1)
    near_weight, far_weight = simd.splat(3 / 64), simd.splat(1 / 64 if 0 <= far < size // 2 else 0)
    near, far = origin + near * stride, origin + far * stride
    before = simd.load(source, first - simd.LANES)
    left = simd.load(source, first)
    for x in range(0, size // 2 * BINS, simd.LANES):
        right, after = simd.load(source, first + 2 * x + 16), simd.load(source, first + 2 * x + 32)
        inner = simd.low_halves(left, right) + simd.high_halves(left, right)
        pooled = inner * simd.splat(3) + simd.high_halves(before, left) + simd.low_halves(right, after)
        simd.store(pyramid, near + x, simd.load(pyramid, near + x) + pooled * near_weight)
        simd.store(pyramid, far + x, simd.load(pyramid, far + x) + pooled * far_weight)
        before, left = right, after
