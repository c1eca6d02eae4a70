"""Lines 6 to 12 of Algorithm 1: the shape model, fitted to the weighted candidates."""

import numpy as np

from mukam_live.arrays import Array, Points
from mukam_live.shape.gauss_newton import gauss_newton_step
from mukam_live.shape.pdm import RIGID, ShapeModel
from mukam_live.shape.similarity import align

PRECISION = 0.3
"""The sum of a landmark's weights in Eq. 20, per square pixel. The paper fixes them only up to such a factor."""
MOST_STEPS = 20
CONVERGED = 1e-3


def best_places(places: Array, scores: Array) -> Points:
    """Each map's global maximum."""
    return places[np.arange(len(places)), scores.argmax(1)].astype(np.float64)


def initial_parameters(model: ShapeModel, maxima: Points) -> Array:
    """The mean shape, laid over the maxima."""
    turn, shift = align(model.mean, maxima)
    return np.pad([turn.real, turn.imag, shift.real, shift.imag], (0, len(model.variances) - RIGID))


def align_model(model: ShapeModel, places: Array, likelihoods: Array) -> Array:
    """The parameters that minimise Eq. 20, for `places[landmark, k]` with `likelihoods[landmark, k]`."""
    shares = likelihoods.astype(np.float64) + 1e-30
    shares /= shares.sum(1, keepdims=True)
    targets, weights = (shares[:, :, None] * places).sum(1), np.full(len(places), PRECISION)
    parameters = initial_parameters(model, best_places(places, likelihoods))
    for _ in range(MOST_STEPS):
        if gauss_newton_step(model, parameters, targets, weights) < CONVERGED:
            break
    return parameters
