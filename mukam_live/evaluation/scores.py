"""Matches found faces to labelled ones, and sums up their errors."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any

import numpy as np
from tqdm import tqdm

from mukam_live.arrays import Array, Image, Points
from mukam_live.datasets import Dataset, read_grey
from mukam_live.errors import DataError
from mukam_live.evaluation.normalisers import box_sizes, choose_normaliser, lengths
from mukam_live.results import Face

FAILURE = 10.0
"""The error, in percent, beyond which a fit has failed. The AUC stops there too."""

SAME_FACE = 0.3
"""A fit is of another face if its points are on average further off than this share of the labelled face's size."""


def rmse(points: Array, truth: Array) -> Array:
    """In pixels, for shapes of n points: `sqrt(Σ distance² / (n − 1))`, as Qu, Fang, Cheng and Liu define it."""
    return np.sqrt(((points - truth) ** 2).sum((-2, -1)) / (truth.shape[-2] - 1))


@dataclass(frozen=True, eq=False)
class Evaluation:
    """Each array has a row for each of the data set's faces. A missed face's row is NaN."""

    dataset: Dataset
    normaliser: str
    points: Array
    point_errors: Array
    """(faces, points): distances from the labels, in percent of the normaliser."""
    rmse: Array

    @property
    def errors(self) -> Array:
        return self.point_errors.mean(1)

    def summary(self) -> dict[str, Any]:
        """Plain values for JSON. Errors are of the found faces; the AUC and the failure rate count misses too."""
        found = np.isfinite(self.errors)

        def average(values: Array, how: Callable[[Array], Any] = np.mean) -> float | None:
            return float(how(values[found])) if found.any() else None

        parts = self.dataset.scheme.parts
        return {
            "scheme": self.dataset.scheme.name,
            "normaliser": self.normaliser,
            "faces": len(found),
            "found_percent": 100 * float(found.mean()),
            "mean_error": average(self.errors),
            "median_error": average(self.errors, np.median),
            "auc": float(np.clip(1 - self.errors[found] / FAILURE, 0, 1).sum() / len(found)),
            "failure_percent": 100 * float(np.mean(~(self.errors <= FAILURE))),
            "rmse_pixels": average(self.rmse),
            "parts": {name: average(self.point_errors[:, list(points)]) for name, points in parts.items()},
        }


def evaluate(locate: Callable[[Image], Sequence[Face]], dataset: Dataset, normaliser: str | None = None) -> Evaluation:
    """Score `locate`, such as a Tracker's, face finding included. Unlabelled faces that it finds are ignored."""
    normaliser = choose_normaliser(dataset.scheme, normaliser)
    truth = np.array([photo.points for photo in dataset.photos])
    scales = lengths(truth, dataset.scheme, normaliser)
    if not scales.all():
        raise DataError(f"the eyes in {dataset.photos[scales.argmin()].path} coincide: use the normaliser box")
    fits = []
    photos = tqdm(dataset.photos, "Scoring", unit="face", leave=False, disable=None)
    for path, labelled in groupby(photos, lambda photo: photo.path):
        found = [face.points for face in locate(read_grey(path))]
        fits += _match(found, [photo.points for photo in labelled])
    points = np.array(fits)
    point_errors = 100 * np.linalg.norm(points - truth, axis=2) / scales[:, None]
    return Evaluation(dataset, normaliser, points, point_errors, rmse(points, truth))


def _match(found: list[Points], labelled: list[Points]) -> list[Points]:
    """For each labelled face the fit that is on it, or NaN. The closest pairs go first, and no fit counts twice."""
    matched = [np.full_like(truth, np.nan) for truth in labelled]
    if not found:
        return matched
    if len(found[0]) != len(labelled[0]):
        raise DataError(f"the model gives {len(found[0])} points, but the labels have {len(labelled[0])}")
    gaps = np.array([np.linalg.norm(found - truth, axis=2).mean(1) / box_sizes(truth) for truth in labelled])
    while gaps.min() < SAME_FACE:
        label, fit = np.unravel_index(gaps.argmin(), gaps.shape)
        matched[label] = found[fit]
        gaps[label] = gaps[:, fit] = np.inf
    return matched
