"""The kernels that the paper compares with exponential-χ² (Eqs. 5 to 7)."""

import numpy as np

from mukam_live import simd
from mukam_live.arrays import Floats
from mukam_live.compiled import kernel
from mukam_live.mukam.exact import EXPONENTIAL_CHI2, Kernel

DEGREE = 2


def products(first: Floats, second: Floats) -> Floats:
    return first @ second.T


def squared_distances(first: Floats, second: Floats) -> Floats:
    first, second = first - second.mean(0), second - second.mean(0)  # Large grey levels would cancel badly.
    return np.maximum((first**2).sum(1)[:, None] + (second**2).sum(1) - 2 * products(first, second), 0)


@kernel
def intersections(first: Floats, second: Floats) -> Floats:
    """`Σ min(a, b)` for each row a of `first` and b of `second`. Rows are whole multiples of 16 long."""
    size = first.shape[1]
    if size % simd.LANES or second.shape[1] != size:
        raise ValueError("the histograms' lengths are wrong")
    sums = np.empty((len(first), len(second)), np.float32)
    for i in range(len(first)):
        for j in range(len(second)):
            total = simd.splat(0)
            for k in range(0, size, simd.LANES):
                total += simd.minimum(simd.load(first, i * size + k), simd.load(second, j * size + k))
            sums[i, j] = simd.total(total)
    return sums


KERNELS = {
    "linear": Kernel(products, lambda values: values),
    "polynomial": Kernel(products, lambda values: (1 + values) ** DEGREE),
    "intersection": Kernel(intersections, lambda values: values),
    "RBF": EXPONENTIAL_CHI2._replace(measure=squared_distances),
    "exponential-χ²": EXPONENTIAL_CHI2,
}
