"""Fits the point distribution model to weighted targets (MuKAM Eqs. 20 to 23)."""

import numpy as np

from mukam_live import simd
from mukam_live.arrays import Array, Floats, Points
from mukam_live.compiled import kernel
from mukam_live.shape.pdm import RIGID, ShapeModel, deform
from mukam_live.shape.similarity import invert, transform


@kernel
def gauss_newton_step(model: ShapeModel, parameters: Array, targets: Points, weights: Array) -> float:
    """Move `parameters` toward the least of `Σ weight·|point − target|² + Σ mode² / variance`.

    Distances are in the mean shape's units. Several candidates for a landmark act as one, at their weighted mean and
    with their total weight. Returns the length of the step.
    """
    turn, shift = complex(parameters[0], parameters[1]), complex(parameters[2], parameters[3])
    back_turn, back_shift = invert(turn, shift)
    shape, wanted = deform(model, parameters), transform(targets, back_turn, back_shift)
    size, rows = len(parameters), 2 * len(shape)

    jacobian, weighted = np.empty((rows, size), np.float32), np.empty((rows, size), np.float32)
    for at in range(0, rows * size, simd.LANES):
        simd.store(jacobian, at, simd.load(model.basis, at))
    for i in range(len(shape)):
        x, y = shape[i, 0], shape[i, 1]
        jacobian[2 * i, 0], jacobian[2 * i, 1], jacobian[2 * i, 2] = x, -y, 1
        jacobian[2 * i + 1, 0], jacobian[2 * i + 1, 1], jacobian[2 * i + 1, 3] = y, x, 1
    step = np.zeros(size, np.float32)
    for row in range(rows):
        weight, miss = simd.splat(weights[row // 2]), simd.splat(wanted[row // 2, row % 2] - shape[row // 2, row % 2])
        for k in range(0, size, simd.LANES):
            slope = simd.load(jacobian, row * size + k) * weight
            simd.store(weighted, row * size + k, slope)
            simd.store(step, k, simd.load(step, k) + slope * miss)

    hessian = _upper_product(jacobian, weighted)
    for k in range(size):
        precision = 1e-9 if k < RIGID else 1 / model.variances[k]
        hessian[k, k] += precision
        step[k] -= 0 if k < RIGID else precision * parameters[k]
    _solve(hessian, step)

    turn, shift = turn * complex(1 + step[0], step[1]), shift + turn * complex(step[2], step[3])
    parameters[0], parameters[1], parameters[2], parameters[3] = turn.real, turn.imag, shift.real, shift.imag
    length = 0.0
    for k in range(size):
        parameters[k] += 0 if k < RIGID else step[k]
        length += step[k] ** 2
    return np.sqrt(length)


@kernel
def _upper_product(left: Floats, right: Floats) -> Floats:
    """`left.T @ right`, in the blocks that touch the diagonal or lie above it."""
    rows, size = left.shape
    product = np.empty((size, size), np.float32)
    for i in range(0, size, 4):
        for j in range(i // simd.LANES * simd.LANES, size, simd.LANES):
            s0 = s1 = s2 = s3 = simd.splat(0)
            for row in range(rows):
                at, column = row * size + i, simd.load(right, row * size + j)
                s0, s1 = s0 + column * simd.load_one(left, at), s1 + column * simd.load_one(left, at + 1)
                s2, s3 = s2 + column * simd.load_one(left, at + 2), s3 + column * simd.load_one(left, at + 3)
            for k, sums in enumerate((s0, s1, s2, s3)):
                simd.store(product, (i + k) * size + j, sums)
    return product


@kernel
def _solve(matrix: Floats, vector: Floats) -> None:
    """Solve a positive definite system from its upper triangle, in place. LAPACK would start threads."""
    size = len(vector)
    for pivot in range(size):
        inverse = np.float32(1) / matrix[pivot, pivot]
        for row in range(pivot + 1, size):
            factor = matrix[pivot, row] * inverse
            vector[row] -= factor * vector[pivot]
            for k in range(row // simd.LANES * simd.LANES, size, simd.LANES):
                change = simd.splat(factor) * simd.load(matrix, pivot * size + k)
                simd.store(matrix, row * size + k, simd.load(matrix, row * size + k) - change)
    for row in range(size - 1, -1, -1):
        vector[row] /= matrix[row, row]
        for above in range(row):
            vector[above] -= matrix[above, row] * vector[row]
