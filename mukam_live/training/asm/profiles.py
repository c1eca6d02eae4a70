"""Learns each landmark's profiles: one Gaussian on the landmark, and one beside it."""

from collections.abc import Iterable

import numpy as np
from numpy.random import Generator

from mukam_live.arrays import Array, Floats, Points
from mukam_live.asm.profiles import LENGTH, OFFSETS, TERMS, read_profiles
from mukam_live.asm.pyramid import LEVELS
from mukam_live.scheme import Scheme
from mukam_live.training.asm.views import View

RIDGE = 0.1
"""Added to each covariance's diagonal, as a share of a derivative's variance."""
TEMPER = 0.4
"""Scales the log-likelihoods: profiles are not Gaussian, and neighbouring landmarks see the same pixels."""
JITTER = 0.5
"""In a level's pixels. A line seldom runs exactly through its landmark."""


def contour_normals(mean: Points, scheme: Scheme) -> Points:
    """A landmark on no contour is sought down and across the face."""
    tangents = np.ones(len(mean), complex)
    for contour in scheme.contours:
        line = np.pad(mean[list(contour.points)] @ np.array([1, 1j]), 1, "wrap" if contour.closed else "edge")
        tangents[list(contour.points)] = line[2:] - line[:-2]
    normals = 1j * np.exp(1j * np.angle(tangents))
    return np.column_stack([normals.real, normals.imag])


def gather_moments(views: Iterable[View], normals: Points, rng: Generator) -> Array:
    """(on and beside, levels, landmarks, lines, TERMS, TERMS): sums of the profiles' outer products."""
    moments = np.zeros((2, LEVELS, len(normals), 2, TERMS, TERMS))
    for pyramid, points, visible in views:
        for level, plane in enumerate(pyramid):
            profiles = read_profiles(plane, level, points + rng.normal(0, JITTER * 2**level, points.shape), normals)
            for kind, places in enumerate((OFFSETS == 0, np.abs(OFFSETS) >= 2)):
                chosen = profiles[..., places].swapaxes(1, 2) * visible[:, None, None, None]
                moments[kind, level] += chosen @ chosen.swapaxes(2, 3)
    return moments


def learn_forms(moments: Array) -> Floats:
    """The quadratic forms that `likelihood_ratios` takes."""
    moments = moments / np.maximum(moments[..., -1:, -1:], 1)
    means, identity = moments[..., :-1, -1:], np.eye(LENGTH)
    covariances = moments[..., :-1, :-1] - means @ means.swapaxes(-1, -2)
    variance = np.trace(covariances[1], axis1=-2, axis2=-1)[..., None, None] / LENGTH
    covariances += (RIDGE * variance + 1e-6) * identity
    centring = np.concatenate([np.broadcast_to(identity, covariances.shape), -means], -1)
    distances = centring.swapaxes(-1, -2) @ np.linalg.solve(covariances, centring)
    distances[..., -1, -1] += np.linalg.slogdet(covariances)[1]
    forms = TEMPER * (distances[1] - distances[0]) / 2
    return np.ascontiguousarray(np.moveaxis(np.triu(forms) + np.triu(forms, 1), 2, -1), np.float32)
