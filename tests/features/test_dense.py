import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mukam_live.features.chi2 import chi2_distances
from mukam_live.features.dense import apply_dense, padded, quantise


@given(st.integers(1, 3), st.integers(1, 3), st.integers(8, 200), st.integers(1, 70), st.sampled_from([0.0, -np.inf]))
def test_a_layer_matches_the_float_product(groups, rows, size, count, least):
    rng = np.random.default_rng(0)
    weights, biases = rng.normal(size=(groups, size, count)), rng.normal(size=(groups, count))
    chosen, inputs = rng.integers(groups, size=rows), rng.standard_normal((rows, size), np.float32)
    outputs = np.empty((rows, padded(count)), np.float32)
    apply_dense(quantise(weights, biases), chosen, inputs, outputs, least)
    expected = np.maximum(np.einsum("ri,rio->ro", inputs, weights[chosen]) + biases[chosen], least)
    assert outputs[:, :count] == pytest.approx(expected, abs=0.04 * size**0.5)


@pytest.mark.parametrize("value", [0.0, 1e-6, -1e6])
def test_the_longest_sums_do_not_overflow(value):
    layer, outputs = quantise(np.ones((1, 32000, 1)), np.zeros((1, 1))), np.empty((1, 32), np.float32)
    apply_dense(layer, np.arange(1), np.full((1, 32000), value, "f"), outputs, -np.inf)
    assert outputs[0, 0] == pytest.approx(32000 * value, rel=0.01)


def test_arrays_too_small_for_a_layer_are_refused():
    layer = quantise(np.ones((1, 8, 40)), np.zeros((1, 40)))
    with pytest.raises(ValueError, match="does not fit"):
        apply_dense(layer, np.arange(1), np.ones((1, 8), "f"), np.empty((1, 32), "f"), 0.0)


def test_chi2_matches_its_formula_with_empty_bins():
    first, second = np.random.default_rng(0).standard_normal((2, 5, 128), np.float32).clip(0)
    expected = ((first[:, None] - second) ** 2 / (first[:, None] + second + 1e-30)).sum(2)
    assert chi2_distances(first, second) == pytest.approx(expected, rel=1e-4)
