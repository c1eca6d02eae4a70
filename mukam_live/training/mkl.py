"""Multiple-kernel SVMs by SimpleMKL (Rakotomamonjy, Bach, Canu and Grandvalet, 2008), and Platt's calibration."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np
import sklearn
from scipy.optimize import minimize
from scipy.special import expit
from sklearn.model_selection import GroupKFold
from sklearn.svm import SVC

from mukam_live.arrays import Array
from mukam_live.errors import InputError

MOST_DESCENTS = 40
MOST_PROBES = 8
FLAT_ENOUGH = 0.5
"""A line search ends where the slope has fallen to this share of its first value."""


class MultiKernelSvm(NamedTuple):
    """The decision for x is `sum_s beta[s] * sum_i coefficients[i] * K_s(x, x_i) + bias`."""

    beta: Array
    """(kernels,): not negative, and summing to 1."""
    coefficients: Array
    """(examples,): label times alpha; 0 off the support."""
    bias: float


class _Solution(NamedTuple):
    """The best SVM for one beta, with its dual objective and that objective's gradient in beta."""

    svm: MultiKernelSvm
    objective: float
    gradient: Array


def simple_mkl(kernels: Array, labels: Array, penalty: float, gap: float = 0.01) -> MultiKernelSvm:
    """Learn an SVM and its weights over `kernels`, (S, m, m), for `labels` of ±1.

    It stops once the duality gap shows the objective to be within the share `gap` of its minimum.
    """
    _check(kernels, labels)
    solve = partial(_solve, kernels, labels, penalty)
    best = solve(np.full(len(kernels), 1 / len(kernels)))
    for _ in range(MOST_DESCENTS):
        if best.svm.beta @ best.gradient - best.gradient.min() <= gap * best.objective:
            break
        better = _line_search(solve, best, _reduced_descent(best))
        if better is best:  # what is left to gain is below the SVM solver's own tolerance
            break
        best = better
    return best.svm


def cross_validated_decisions(kernel: Array, labels: Array, penalty: float, groups: Array, folds: int = 3) -> Array:
    """Each example's decision from an SVM that saw nothing of its group. `kernel` is (m, m)."""
    _check(kernel[None], labels)
    count = len(np.unique(groups))
    if count < 2:
        raise InputError("cross-validation needs examples from at least two photos")
    decisions = np.empty(len(labels))
    for seen, unseen in GroupKFold(min(folds, count)).split(labels, labels, groups):
        coefficients, bias = _fit_svm(kernel[seen][:, seen], labels[seen], penalty)
        decisions[unseen] = kernel[unseen][:, seen] @ coefficients + bias
    return decisions


def fit_platt(decisions: Array, labels: Array) -> tuple[float, float]:
    """(a, b) such that an example is positive with chance `1 / (1 + exp(a * decision + b))` (MuKAM Eq. 13).

    Platt's softened targets keep both finite when the classes do not overlap.
    """
    positives, negatives = (labels > 0).sum(), (labels <= 0).sum()
    targets = np.where(labels > 0, (positives + 1) / (positives + 2), 1 / (negatives + 2))
    scale = float(np.abs(decisions).max()) or 1.0
    design = np.column_stack([decisions / scale, np.ones(len(labels))])

    def cross_entropy(line: Array) -> tuple[float, Array]:
        logits = design @ line
        return (np.logaddexp(0, logits) - (1 - targets) * logits).sum(), (targets - expit(-logits)) @ design

    a, b = minimize(cross_entropy, [0, np.log((negatives + 1) / (positives + 1))], jac=True).x
    return float(a / scale), float(b)


def _check(kernels: Array, labels: Array) -> None:
    if kernels.shape[1:] != (len(labels), len(labels)) or not np.isfinite(kernels).all():
        raise InputError(f"kernels must be finite and {len(labels)} by {len(labels)}; their shape is {kernels.shape}")
    if set(np.unique(labels)) != {-1, 1}:
        raise InputError("labels must be +1 or -1, with examples of both")


def _fit_svm(kernel: Array, labels: Array, penalty: float) -> tuple[Array, float]:
    coefficients = np.zeros(len(labels))
    if (labels == labels[0]).all():
        return coefficients, float(labels[0])
    with sklearn.config_context(assume_finite=True):
        svm = SVC(C=penalty, kernel="precomputed", shrinking=False).fit(kernel, labels)
    coefficients[svm.support_] = svm.dual_coef_[0]
    return coefficients, float(svm.intercept_[0])


def _solve(kernels: Array, labels: Array, penalty: float, beta: Array) -> _Solution:
    coefficients, bias = _fit_svm(np.tensordot(beta.astype(kernels.dtype), kernels, 1), labels, penalty)
    gradient = -0.5 * (kernels @ coefficients.astype(kernels.dtype)) @ coefficients
    return _Solution(MultiKernelSvm(beta, coefficients, bias), np.abs(coefficients).sum() + beta @ gradient, gradient)


def _reduced_descent(solution: _Solution) -> Array:
    """Downhill within the simplex: the largest weight makes up for the others' changes, and none goes below 0."""
    beta, largest = solution.svm.beta, solution.svm.beta.argmax()
    direction = solution.gradient[largest] - solution.gradient
    direction[(beta == 0) & (direction < 0)] = 0
    direction[largest] = -direction.sum()
    return direction


def _line_search(solve: Callable[[Array], _Solution], start: _Solution, direction: Array) -> _Solution:
    """Try the simplex's edge, then close in on zero slope. The objective is convex, and each solve gives its slope."""
    first_slope = start.gradient @ direction
    near, near_slope = 0.0, float(first_slope)
    step = far = (start.svm.beta[direction < 0] / -direction[direction < 0]).min()
    best, far_slope = start, 0.0
    for _ in range(MOST_PROBES):
        beta = start.svm.beta + step * direction
        beta[beta < 1e-9] = 0
        probe = solve(beta / beta.sum())
        slope = float(probe.gradient @ direction)
        if slope <= 0 and step == far:
            return probe
        best = min(best, probe, key=lambda solution: solution.objective)
        if best is probe and abs(slope) <= -FLAT_ENOUGH * first_slope:
            break
        if slope < 0:
            near, near_slope = step, slope
        else:
            far, far_slope = step, slope
        # The slope soars at an edge that drops a needed kernel, where a bare secant would crawl.
        step = near + (far - near) * float(np.clip(near_slope / (near_slope - far_slope), 0.2, 0.8))
    return best
