"""Calibrates the confidences on fits that end on a face, and fits that end elsewhere."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.random import Generator
from sklearn.linear_model import LogisticRegression

from mukam_live.arrays import Array, Floats, Pixels, Points
from mukam_live.asm.confidence import Calibration, edge_directions, evidence
from mukam_live.asm.fitter import COARSE, FINE, WARM, WARM_TAPS
from mukam_live.asm.pyramid import FACE, empty_pyramid
from mukam_live.asm.search import Profiles, search
from mukam_live.errors import DataError
from mukam_live.features.crop import as_pixels
from mukam_live.shape.pdm import ShapeModel
from mukam_live.shape.similarity import align, transform
from mukam_live.training.asm.views import View, displaced
from mukam_live.training.augment import degrade
from mukam_live.training.samples import Sample

# Distances from the labels, in face widths.
WELL_PLACED = 0.04
ON_FACE = 0.07
OFF_FACE = 0.14


class Trial(NamedTuple):
    evidence: tuple[float, ...]
    matches: Array
    misses: Array
    visible: Array


def learn_template(views: Sequence[View]) -> Floats:
    mean = np.mean([edge_directions(view.pyramid[-1]) for view in views], 0)
    return mean / max(float((mean**2).sum()), 1e-9)


def run_trials(shape: ShapeModel, profiles: Profiles, template: Floats, sample: Sample, rng: Generator) -> list[Trial]:
    """Track from a good start and from lost ones, and in clutter. The model must not have seen this person."""
    width, pyramid = FACE * abs(align(shape.mean, sample.points)[0]), empty_pyramid()

    def track(pixels: Pixels, spread: float, truth: Points) -> Trial:
        points = transform(shape.mean, *displaced(shape.mean, sample.points, spread, rng))
        # A lost fit has time to settle on whatever is there.
        for most in (COARSE, FINE) if rng.random() < 0.5 else [WARM] * rng.integers(1, 8):
            _, points, matches, _ = search(shape, profiles, pixels, points, most, WARM_TAPS, pyramid)
        misses = np.linalg.norm(points - truth, axis=1) / width
        return Trial(evidence(template, pyramid[-1], matches), matches[:2].T, misses, sample.visible)

    nowhere = sample.points + np.inf
    return [
        track(sample.pixels, 0.03, sample.points),
        track(sample.pixels, 0.5, sample.points),
        track(_clutter(sample, width, rng), 0.1, nowhere),
        track(as_pixels(np.rot90(sample.pixels, int(rng.integers(1, 4)))), 0.3, nowhere),
    ]


def _clutter(sample: Sample, width: float, rng: Generator) -> Pixels:
    """Boxes of all sizes, like a room's doors, shelves and frames. The photos' own backgrounds are often bare."""
    grey = np.full(sample.pixels.shape[:2], rng.integers(256), np.uint8)
    for size in np.sort(width * 0.1 * 15 ** rng.random(int(100 ** rng.random())))[::-1]:
        centre, reach = rng.uniform(0, grey.shape), size * rng.uniform(0.05, 0.5, 2)
        (top, left), (bottom, right) = np.maximum([centre - reach, centre + reach], 0).astype(int)
        grey[top:bottom, left:right] = rng.integers(256)
    return as_pixels(degrade(grey, width, rng))


def calibrate(trials: Sequence[Trial], template: Floats) -> Calibration:
    on = [trial for trial in trials if trial.misses.mean() < ON_FACE]
    off = [trial for trial in trials if trial.misses.mean() > OFF_FACE]
    if len(on) < len(trials) / 20:
        raise DataError("the labels differ too much to be learned: are the points in the same order in every photo?")
    face = _logistic(np.array([trial.evidence for trial in on + off]), np.arange(len(on + off)) < len(on))
    good = np.concatenate([trial.visible & (trial.misses < WELL_PLACED) for trial in on])
    return Calibration(template, face, _logistic(np.concatenate([trial.matches for trial in on]), good))


def _logistic(features: Array, labels: Array) -> Array:
    model = LogisticRegression(C=1e3, solver="newton-cholesky").fit(features, labels)
    return np.append(model.coef_, model.intercept_)
