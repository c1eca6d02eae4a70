"""Least squares and principal components."""

import numpy as np
import scipy.linalg

from mukam_live.arrays import Array


def ridge(inputs: Array, targets: Array, penalty: float) -> tuple[Array, Array]:
    """Weights and biases. `penalty` is in units of an input's mean variance, per example."""
    centre, aim = inputs.mean(0), targets.mean(0)
    centred = inputs - centre
    gram = (centred.T @ centred).astype(np.float64)
    gram[np.diag_indices_from(gram)] += penalty * gram.diagonal().mean() + 1e-9
    weights = scipy.linalg.cho_solve(scipy.linalg.cho_factor(gram), centred.T @ (targets - aim).astype(inputs.dtype))
    return weights, aim - centre @ weights


def principal_axes(groups: Array, count: int) -> tuple[Array, Array]:
    """For each of `groups[group, example, value]`, the weights and biases that give its first principal components."""
    centres = groups.mean(1, keepdims=True)
    scatter = np.array([(rows - centre).T @ (rows - centre) for rows, centre in zip(groups, centres, strict=True)])
    axes = np.linalg.eigh(scatter)[1][:, :, : -count - 1 : -1]
    return axes, -(centres @ axes)[:, 0]
