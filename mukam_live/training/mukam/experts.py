"""Learns S1: for each landmark, the linear filter whose response is closest to a peak on it."""

from collections.abc import Sequence

import numpy as np
from numpy.random import Generator

from mukam_live.arrays import Array, Floats
from mukam_live.mukam.view import GREY_SCALES, SIDE, View
from mukam_live.shape.pdm import ShapeModel
from mukam_live.training.mukam.starts import near_start
from mukam_live.training.regression import ridge
from mukam_live.training.samples import Sample
from mukam_live.training.workers import each

TAPS = 7
PEAK_WIDTH = 1.5
PATCHES = 8
"""For each landmark of each sample."""


def learn_experts(model: ShapeModel, samples: Sequence[Sample], rng: Generator) -> Floats:
    steps = np.arange(TAPS) - TAPS // 2
    taps = np.array([scale * SIDE**2 + ((steps[:, None] * SIDE + steps) << scale) for scale in range(GREY_SCALES)])
    reach = (TAPS // 2 + 1) << (GREY_SCALES - 1)

    def patches(index: int, rng: Generator) -> tuple[Array, Array]:
        view, sample = View(model), samples[index]
        view.look(sample.pixels, near_start(model, sample.points, rng, 0.2))
        truth = view.inside(sample.points)[:, None]
        places = np.round(truth + rng.normal(0, 2.5, (len(truth), PATCHES, 2))).clip(reach, SIDE - 1 - reach)
        greys = view.planes.ravel()[(places @ (1, SIDE)).astype(int)[:, :, None, None, None] + taps]
        # Patches lose their mean, so the filters sum to zero and their maxima ignore brightness and contrast.
        greys = (greys - greys.mean((3, 4), keepdims=True)).reshape(len(truth), PATCHES, -1)
        greys *= sample.visible[:, None, None] / (greys.std((1, 2), keepdims=True) + 2)
        peaks = np.exp(-((places - truth) ** 2).sum(2) / (2 * PEAK_WIDTH**2))
        return greys - greys.mean(1, keepdims=True), peaks

    greys, peaks = map(np.hstack, zip(*each("S1", patches, len(samples), rng), strict=True))
    filters = np.array([ridge(*landmark, 0.02)[0] for landmark in zip(greys, peaks, strict=True)], np.float32)
    return filters.reshape(-1, GREY_SCALES, TAPS, TAPS)
