"""The features and kernels that the paper compares and rejects."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.paper.features import (
    FEATURES,
    FREQUENCIES,
    ORIENTATIONS,
    PATTERN_BINS,
    binary_patterns,
    gabor_magnitudes,
    lgbp,
)
from benchmarks.paper.kernels import KERNELS, intersections
from mukam_live.mukam.paper.box import BOX, CANVAS
from mukam_live.training.multi_kernel import Examples, learn_exact

GAMMA = 0.3
FORMULAS = {
    "linear": lambda a, b: GAMMA * a @ b,
    "polynomial": lambda a, b: (1 + GAMMA * a @ b) ** 2,
    "intersection": lambda a, b: GAMMA * np.minimum(a, b).sum(),
    "RBF": lambda a, b: np.exp(-GAMMA * ((a - b) ** 2).sum()),
    "exponential-χ²": lambda a, b: np.exp(-GAMMA * ((a - b) ** 2 / (a + b)).sum()),
}
NOISE = np.random.default_rng(0).integers(0, 200, (BOX, BOX), np.uint8)


@pytest.mark.parametrize("name", KERNELS)
@given(seed=st.integers(0, 1000), size=st.sampled_from([32, 96]))
def test_each_kernel_is_its_equation(name, seed, size):
    first, second = np.split(np.random.default_rng(seed).uniform(0.01, 1, (5, size)).astype(np.float32), [2])
    (matrix,) = KERNELS[name].matrices(first[None], second[None], np.float32([GAMMA]))
    np.testing.assert_allclose(matrix, [[FORMULAS[name](a, b) for b in second] for a in first], rtol=1e-4)


def test_intersections_refuse_rows_that_are_not_whole_vectors():
    with pytest.raises(ValueError, match="lengths"):
        intersections(np.ones((1, 20), np.float32), np.ones((1, 20), np.float32))


@pytest.mark.parametrize("name", KERNELS)
def test_each_kernel_learns_and_prefers_the_scale_that_tells(name):
    rng = np.random.default_rng(0)
    labels, values = np.resize([1, -1], 300), rng.random((2, 300, 32), np.float32)
    values[1, labels > 0, :8] += 0.7
    machine, _ = learn_exact(Examples(np.sqrt(values[:, :200]), labels[:200], np.arange(200)), 160, rng, KERNELS[name])
    assert (np.sign(machine.decide(np.sqrt(values[:, 200:]), KERNELS[name])) == labels[200:]).mean() > 0.95
    assert machine.betas[1] > 0.6


@pytest.mark.parametrize(("scale", "turn"), [(0, 0), (1, 2), (2, 5)])
def test_a_grating_excites_its_own_gabor_filter_whatever_its_phase(scale, turn):
    y, x = np.indices((BOX, BOX))
    phase = FREQUENCIES[scale] * (x * np.cos(ORIENTATIONS[turn]) + y * np.sin(ORIENTATIONS[turn]))
    middle = gabor_magnitudes(np.round(128 + 100 * np.cos(phase)).astype(np.uint8))[:, :, 100:124, 100:124]
    assert np.unravel_index(middle.mean((2, 3)).argmax(), (3, 6)) == (scale, turn)
    np.testing.assert_allclose(middle[scale, turn], 100 * np.pi, rtol=0.02)


def test_gabor_filters_ignore_brightness():
    np.testing.assert_allclose(gabor_magnitudes(NOISE + 50), gabor_magnitudes(NOISE), atol=0.05)


def test_a_binary_pattern_has_a_bit_for_each_neighbour_that_is_no_lower():
    assert binary_patterns(np.float32([[9, 1, 5], [6, 5, 2], [0, 7, 3]]))[1, 1] == 0b10100101


def test_lgbp_histograms_sum_to_one_over_59_bins_and_ignore_contrast():
    places = np.float32([[[90, 120]]])
    shares = lgbp(NOISE // 2 * 2, places) ** 2
    np.testing.assert_allclose(shares.sum(-1), 1, rtol=1e-3)
    assert not shares.reshape(-1, PATTERN_BINS)[:, 59:].any()
    np.testing.assert_allclose(lgbp(NOISE // 2, places) ** 2, shares, atol=1e-6)


@pytest.mark.parametrize("name", ["grey levels", "Gabor", "LGBP"])
def test_a_feature_moves_with_the_picture(name):
    places = np.float32([[[105, 110], [110, 105]], [[108, 108], [112, 112]]])
    here = FEATURES[name](NOISE, places)
    moved = FEATURES[name](np.roll(NOISE, (2, 5), (0, 1)), places + np.float32([5, 2]))
    assert here.shape[1:3] == (2, 2)
    np.testing.assert_allclose(moved**2, here**2, rtol=0.01, atol=0.002 * here.max() ** 2)
    assert np.abs(here[:, 0, 0] - here[:, 0, 1]).mean() > 10 * np.abs(moved - here).mean()


@pytest.mark.parametrize("name", FEATURES)
def test_a_feature_is_defined_up_to_the_edges_of_the_canvas(name):
    assert np.isfinite(FEATURES[name](NOISE, np.float32([[[0, 0], [CANVAS, CANVAS]]]))).all()
