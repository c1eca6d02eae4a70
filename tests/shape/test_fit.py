import numpy as np
import pytest
from scipy.optimize import least_squares

from mukam_live.shape.gauss_newton import gauss_newton_step
from mukam_live.shape.pdm import RIGID, learn_shape_model, nudged, to_parameters, to_points
from mukam_live.shape.similarity import align, invert, transform

MODES = 5


@pytest.fixture(scope="module")
def model():
    rng = np.random.default_rng(0)
    shapes = rng.normal(0, 30, (30, 2)) + np.tensordot(
        rng.normal(size=(200, MODES)), rng.normal(size=(MODES, 30, 2)), 1
    )
    return learn_shape_model(np.array([transform(shape, 2 + 0.2j * rng.normal(), 40j) for shape in shapes]), 92, MODES)


@pytest.fixture
def truth(model):
    parameters = np.zeros(len(model.variances))
    parameters[: RIGID + MODES] = 1.5, 0.4, 200, 120, 6, -4, 3, 5, -2
    return parameters


def fitted(model, targets, weights):
    parameters = np.zeros(len(model.variances))
    parameters[:RIGID] = 1.2, 0, 180, 140
    for _ in range(12):
        gauss_newton_step(model, parameters, targets, weights)
    return parameters


def test_align_recovers_a_similarity_and_invert_undoes_it(model):
    moved = transform(model.mean, 2 - 1j, 5 + 7j)
    assert align(model.mean, moved) == pytest.approx((2 - 1j, 5 + 7j))
    assert transform(moved, *invert(2 - 1j, 5 + 7j)) == pytest.approx(model.mean)


def test_parameters_survive_the_round_trip(model, truth):
    assert to_parameters(model, to_points(model, truth)) == pytest.approx(truth, abs=1e-3)


def test_a_nudge_is_in_the_shapes_own_frame(model, truth):
    moved = to_points(model, nudged(truth, 1, 2)) - to_points(model, truth)
    assert moved == pytest.approx(np.tile([3, 0.8], (30, 1)))


def test_sure_targets_give_the_true_parameters(model, truth):
    assert fitted(model, to_points(model, truth), np.full(30, 1e3)) == pytest.approx(truth, abs=0.01)


def test_the_model_carries_landmarks_of_no_weight(model, truth):
    targets, weights = to_points(model, truth), np.full(30, 1e3)
    targets[:8], weights[:8] = 0, 0
    assert to_points(model, fitted(model, targets, weights)) == pytest.approx(to_points(model, truth), abs=0.02)


def test_the_fit_reaches_the_least_of_its_cost(model, truth):
    rng = np.random.default_rng(1)
    targets, weights = to_points(model, truth) + rng.normal(0, 1, (30, 2)), rng.uniform(0.01, 0.2, 30)
    found = fitted(model, targets, weights)

    def residuals(parameters):
        misses = (to_points(model, parameters) - targets) * np.sqrt(weights)[:, None] / np.hypot(*found[:2])
        return np.concatenate([misses.ravel(), (parameters / np.sqrt(model.variances))[RIGID:]])

    assert found == pytest.approx(least_squares(residuals, truth + 0.1, diff_step=1e-3).x, abs=0.02)
