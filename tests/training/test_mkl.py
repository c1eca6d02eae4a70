import numpy as np
import pytest
from scipy.special import expit
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.svm import SVC

from mukam_live.errors import InputError
from mukam_live.training.mkl import cross_validated_decisions, fit_platt, simple_mkl


@pytest.fixture
def problem():
    """The label depends on two features, each with a kernel of its own. A third kernel sees only noise."""
    features = np.random.default_rng(0).normal(size=(160, 3))
    labels = np.where(features[:, 0] ** 2 + features[:, 1] > 1, 1, -1)
    return np.array([rbf_kernel(column[:, None], gamma=0.5) for column in features.T]), labels


def dual_objective(kernels, labels, beta):
    kernel = np.tensordot(beta, kernels, 1)
    svm = SVC(C=5, kernel="precomputed").fit(kernel, labels)
    alphas = svm.dual_coef_[0]
    return np.abs(alphas).sum() - alphas @ kernel[svm.support_][:, svm.support_] @ alphas / 2


def test_no_weights_on_a_grid_beat_the_learned_ones(problem):
    kernels, labels = problem
    svm = simple_mkl(kernels, labels, penalty=5)
    grid = [np.array([a, b, 10 - a - b]) / 10 for a in range(11) for b in range(11 - a)]
    assert dual_objective(*problem, svm.beta) <= 1.01 * min(dual_objective(*problem, beta) for beta in grid)
    assert svm.beta.sum() == pytest.approx(1)
    assert 0 <= svm.beta[2] < 0.1
    decisions = np.tensordot(svm.beta, kernels, 1) @ svm.coefficients + svm.bias
    assert np.mean(np.sign(decisions) == labels) > 0.95


def test_one_kernel_gives_the_plain_svm(problem):
    kernels, labels = problem
    svm = simple_mkl(kernels[:1], labels, penalty=5)
    plain = SVC(C=5, kernel="precomputed").fit(kernels[0], labels)
    np.testing.assert_allclose(kernels[0] @ svm.coefficients + svm.bias, plain.decision_function(kernels[0]), atol=0.01)


def test_cross_validation_learns_nothing_from_an_examples_own_group(problem):
    kernels, labels = problem
    assert np.mean(cross_validated_decisions(kernels.mean(0), labels, 5, np.arange(160)) * labels > 0) > 0.85
    groups = np.arange(160) // 2
    memorising = (groups[:, None] == groups).astype(float)
    labels = np.random.default_rng(1).choice([-1, 1], 80)[groups]
    assert np.mean(cross_validated_decisions(memorising, labels, 5, groups) * labels > 0) < 0.7


@pytest.mark.parametrize("scale", [1e-3, 1, 1e3])
def test_platt_recovers_a_known_sigmoid(scale):
    rng = np.random.default_rng(0)
    decisions = rng.normal(size=20_000)
    labels = np.where(rng.random(20_000) < expit(2 * decisions - 1), 1, -1)
    a, b = fit_platt(scale * decisions, labels)
    assert (a * scale, b) == pytest.approx((-2, 1), abs=0.08)


def test_platt_stays_modest_when_the_classes_do_not_overlap():
    labels = np.repeat([-1, 1], 8)
    a, b = fit_platt(labels.astype(float), labels)
    assert expit(-(a + b)) == pytest.approx(9 / 10, abs=1e-3)


def test_unusable_problems_are_refused(problem):
    kernels, labels = problem
    with pytest.raises(InputError, match="examples of both"):
        simple_mkl(kernels, np.abs(labels), 1)
    with pytest.raises(InputError, match="finite"):
        simple_mkl(kernels * np.nan, labels, 1)
    with pytest.raises(InputError, match="two photos"):
        cross_validated_decisions(kernels[0], labels, 1, np.zeros(160))
