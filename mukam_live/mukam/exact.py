"""The multi-kernel SVM as published (Eqs. 4 and 10). It is too slow for video, so `s2` ships a compressed form."""

from collections.abc import Callable
from typing import Annotated, NamedTuple

import numpy as np

from mukam_live.arrays import Array, Floats
from mukam_live.features.chi2 import chi2_distances


class Kernel(NamedTuple):
    """`profile(gamma * measure(a, b))`, with a gamma for each scale."""

    measure: Callable[[Floats, Floats], Floats]
    profile: Callable[[Floats], Floats]

    def matrices(self, first: Floats, second: Floats, gammas: Array) -> Floats:
        """(scales, rows of `first`, rows of `second`)"""
        scales = zip(first, second, gammas, strict=True)
        return np.array([self.profile(gamma * self.measure(a, b)) for a, b, gamma in scales])


EXPONENTIAL_CHI2 = Kernel(chi2_distances, lambda distances: np.exp(-distances))


class ExactMachine(NamedTuple):
    support: Annotated[Floats, "scales vectors bins"]
    """Histograms: the squares of what `sift.describe` gives."""
    gammas: Annotated[Array, "scales"]
    betas: Annotated[Array, "scales"]
    coefficients: Annotated[Array, "vectors"]
    bias: float

    def decide(self, descriptors: Floats, kernel: Kernel = EXPONENTIAL_CHI2) -> Array:
        """A decision for each of `descriptors[scale, candidate]`."""
        kernels = kernel.matrices(descriptors**2, self.support, self.gammas)
        return self.betas @ (kernels @ self.coefficients.astype(np.float32)) + self.bias
