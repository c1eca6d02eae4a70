"""The component ASM behind the tracker's `Fitter` protocol."""

from time import perf_counter

import numpy as np

from mukam_live.arrays import Pixels, Points
from mukam_live.asm.components import detect
from mukam_live.asm.confidence import chances
from mukam_live.asm.profiles import OFFSETS, best_places, likelihood_ratios, read_profiles
from mukam_live.asm.pyramid import SIDE, empty_pyramid, fill_pyramid
from mukam_live.asm.search import search
from mukam_live.asm.start import adjust_start
from mukam_live.asm.weights import AsmWeights
from mukam_live.fitter import Fit
from mukam_live.results import Inspection
from mukam_live.shape.similarity import align, invert, transform

# The most iterations at each level, finest first.
COARSE = (0, 0, 8)
FINE = (8, 8, 0)
WARM = (3, 1, 0)

COLD_TAPS = 5
WARM_TAPS = 1


class AsmFitter:
    """Owns scratch memory, so each thread needs its own."""

    def __init__(self, weights: AsmWeights) -> None:
        self.weights = weights
        self.iterations = 0
        """How many profile searches the last `fit` or `refit` took."""
        self._pyramid = empty_pyramid()

    def fit(self, pixels: Pixels, start: Points) -> Fit:
        self.iterations = 0
        start = self.start_from_components(pixels, start)
        return self._search(pixels, self._search(pixels, start, COARSE, COLD_TAPS).points, FINE, COLD_TAPS)

    def refit(self, pixels: Pixels, start: Points) -> Fit:
        self.iterations = 0
        return self._search(pixels, start, WARM, WARM_TAPS)

    def inspect(self, pixels: Pixels, start: Points) -> Inspection:
        """`refit`'s first search. A response map is the product of the likelihoods along a landmark's two lines."""
        began = perf_counter()
        self.refit(pixels, start)
        fitted = perf_counter()
        points, turn, shift = self._look(pixels, start, WARM_TAPS)
        looking = perf_counter() - fitted
        level, (normals, forms) = 1, self.weights.profiles
        ratios = likelihood_ratios(read_profiles(self._pyramid[level], level, points, normals), forms[level])
        along = ratios / (1 + ratios)
        responses = along[:, 1, :, None] * along[:, 0, None, :]
        low, high = OFFSETS[0] - 0.5, OFFSETS[-1] + 0.5
        square = np.array([complex(low, low), complex(high, low), complex(high, high), complex(low, high)]) * 2**level
        corners = turn * (points.view(complex) + normals.view(complex) * square) + shift
        return Inspection(
            rois=np.dstack([corners.real, corners.imag]),
            responses=responses,
            candidates=transform(best_places(ratios, level, points, normals), turn, shift)[:, None],
            likelihoods=np.sqrt(responses.max((1, 2)))[:, None],
            stage_seconds={"pyramid": looking, "profiles": max(fitted - began - looking, 0.0)},
        )

    def start_from_components(self, pixels: Pixels, start: Points) -> Points:
        """The rough start, placed and adjusted by the components that are found near it."""
        points, turn, shift = self._look(pixels, start, COLD_TAPS)
        components = self.weights.components
        if not components.detectors or not np.abs(points).max() < SIDE:  # NaN too
            return start
        pairs = zip(components.detectors, detect(components, self._pyramid[0], points), strict=True)
        found = [(detector.members, centre) for detector, centre in pairs if centre is not None]
        return transform(adjust_start(self.weights.shape, points, found), turn, shift)

    def _look(self, pixels: Pixels, start: Points, taps: int) -> tuple[Points, complex, complex]:
        turn, shift = align(self.weights.shape.mean, start)
        fill_pyramid(pixels, turn, shift, taps, self._pyramid)
        return transform(start, *invert(turn, shift)), turn, shift

    def _search(self, pixels: Pixels, start: Points, most: tuple[int, ...], taps: int) -> Fit:
        shape, profiles, _, calibration = self.weights
        parameters, points, matches, iterations = search(shape, profiles, pixels, start, most, taps, self._pyramid)
        self.iterations += iterations
        return Fit(parameters, points, *chances(calibration, self._pyramid[-1], matches))
