"""Learns the corrections, each from the starts that those before it leave."""

from collections.abc import Sequence

import numpy as np
from numpy.random import Generator

from mukam_live.arrays import Array
from mukam_live.features.dense import quantise
from mukam_live.mukam.correction import Correction, corrected, describe_points, project
from mukam_live.mukam.s2 import COMPACT
from mukam_live.mukam.view import View
from mukam_live.shape.pdm import ShapeModel
from mukam_live.training.mukam.starts import rough_start
from mukam_live.training.regression import principal_axes, ridge
from mukam_live.training.samples import Sample
from mukam_live.training.workers import each

LEVELS = (2, 2, 1)
PCA_SAMPLES = 1500


def learn_corrections(model: ShapeModel, samples: Sequence[Sample], rng: Generator) -> tuple[Correction, ...]:
    starts = [rough_start(model, sample.points, rng) for sample in samples]
    corrections: list[Correction] = []
    for level in LEVELS:
        corrections.append(_learn(model, level, samples, starts, corrections[-1:], rng))
    return tuple(corrections)


def _learn(
    model: ShapeModel,
    level: int,
    samples: Sequence[Sample],
    starts: list[Array],
    previous: Sequence[Correction],
    rng: Generator,
) -> Correction:
    """Moves `starts` on by the `previous` correction, as it goes."""

    def describe(view: View, index: int) -> Array:
        view.look(samples[index].pixels, starts[index])
        return describe_points(view.pyramid, level, view.points)

    def example(index: int, _: Generator) -> tuple[Array, Array]:
        view = View(model)
        for correction in previous:
            starts[index] = corrected(correction, view, samples[index].pixels, starts[index])
        compact = project(projection, describe(view, index))
        return compact.ravel(), (view.inside(samples[index].points) - view.points).ravel()

    view = View(model)
    descriptors = np.hstack([describe(view, index) for index in range(min(len(samples), PCA_SAMPLES))])
    projection = quantise(*principal_axes(descriptors, COMPACT))
    inputs, moves = zip(*each(f"Correction at level {level}", example, len(samples), rng), strict=True)
    weights, biases = ridge(np.array(inputs), np.array(moves), 0.5)
    return Correction(level, projection, quantise(weights[None], biases[None]))
