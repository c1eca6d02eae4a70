"""The χ² distance between histograms, for the exponential-χ² kernel (MuKAM Eq. 10)."""

import numpy as np

from mukam_live import simd
from mukam_live.arrays import Floats
from mukam_live.compiled import kernel


@kernel
def chi2_distances(first: Floats, second: Floats) -> Floats:
    """`Σ (a − b)² / (a + b)` for each row a of `first` and b of `second`. Rows are whole multiples of 32 long."""
    size, tiny = first.shape[1], simd.splat(1e-12)
    if size % (2 * simd.LANES) or second.shape[1] != size:
        raise ValueError("the histograms' lengths are wrong")
    distances = np.empty((len(first), len(second)), np.float32)
    for j in range(len(second)):
        for i in range(len(first)):
            total = simd.splat(0)
            for k in range(0, size, 2 * simd.LANES):
                a, b = simd.load(first, i * size + k), simd.load(second, j * size + k)
                c, d = simd.load(first, i * size + k + simd.LANES), simd.load(second, j * size + k + simd.LANES)
                low, high = a + b + tiny, c + d + tiny
                total += ((a - b) * (a - b) * high + (c - d) * (c - d) * low) / (low * high)  # One division for two.
            distances[i, j] = simd.total(total)
    return distances
