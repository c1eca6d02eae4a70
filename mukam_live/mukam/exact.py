"""The multi-kernel SVM as published (Eqs. 4 and 10). It is too slow for video, so `s2` ships a compressed form."""

from typing import Annotated, NamedTuple

import numpy as np

from mukam_live.arrays import Array, Floats
from mukam_live.features.chi2 import chi2_distances


class ExactMachine(NamedTuple):
    support: Annotated[Floats, "scales vectors bins"]
    """Histograms: the squares of what `sift.describe` gives."""
    gammas: Annotated[Array, "scales"]
    betas: Annotated[Array, "scales"]
    coefficients: Annotated[Array, "vectors"]
    bias: float

    def decide(self, descriptors: Floats) -> Array:
        """A decision for each of `descriptors[scale, candidate]`."""
        kernels = chi2_kernels(descriptors**2, self.support, self.gammas)
        return self.betas @ (kernels @ self.coefficients.astype(np.float32)) + self.bias


def chi2_kernels(first: Floats, second: Floats, gammas: Array) -> Floats:
    """(scales, rows of `first`, rows of `second`)"""
    return np.array([np.exp(-gamma * chi2_distances(a, b)) for a, b, gamma in zip(first, second, gammas, strict=True)])
