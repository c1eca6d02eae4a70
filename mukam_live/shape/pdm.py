"""The point distribution model (PDM): a mean shape, its modes of variation, and a similarity (MuKAM Eq. 14)."""

from typing import Annotated, NamedTuple

import numpy as np

from mukam_live import simd
from mukam_live.arrays import Array, Floats, Points
from mukam_live.compiled import kernel
from mukam_live.shape.similarity import align, invert, transform

RIGID = 4
"""Parameters start with the similarity: turn.real, turn.imag, shift.real, shift.imag. The modes' weights follow."""


class ShapeModel(NamedTuple):
    mean: Annotated[Points, "points 2"]
    """Its bounding box is centred on the origin."""
    basis: Annotated[Floats, "points 2 parameters"]
    """Orthonormal modes. The first `RIGID` columns are zero, as are any that pad the count to whole vectors."""
    variances: Annotated[Floats, "parameters"]
    """Of each mode's weight; 1 for the zero columns."""

    def check(self) -> None:
        if not len(self.variances) or len(self.variances) % simd.LANES or (self.variances <= 0).any():
            raise ValueError("the shape model's variances are wrong")
        if len(self.mean) < 2 or not self.mean.std(0).any():
            raise ValueError("the mean shape has no size")


def learn_shape_model(shapes: Array, extent: float, most_modes: int) -> ShapeModel:
    """Generalised Procrustes analysis, then PCA. The mean's longer side is `extent`; it keeps the shapes' mean roll."""
    centred = shapes - shapes.mean(1, keepdims=True)
    mean = (centred / centred.std((1, 2), keepdims=True)).mean(0)
    for _ in range(4):
        mean = (mean - (mean.min(0) + mean.max(0)) / 2) * (extent / np.ptp(mean, axis=0).max())
        aligned = np.array([normalise(mean, shape) for shape in shapes])
        mean = aligned.mean(0)
    deviations = (aligned - mean).reshape(len(shapes), -1)
    variances, modes = np.linalg.eigh(deviations.T @ deviations / len(shapes))
    count = min(most_modes, int((variances > 1e-9 * extent**2).sum()))
    spare = (RIGID, -(RIGID + count) % simd.LANES)
    basis = np.pad(modes[:, ::-1][:, :count], ((0, 0), spare)).reshape(len(mean), 2, -1)
    variances = np.pad(variances[::-1][:count], spare, constant_values=1)
    return ShapeModel(mean, np.ascontiguousarray(basis, np.float32), variances.astype(np.float32))


def normalise(mean: Points, points: Points) -> Points:
    """The points with their position, scale and roll against `mean` taken out."""
    return transform(points, *invert(*align(mean, points)))


@kernel
def deform(model: ShapeModel, parameters: Array) -> Points:
    """The shape before its similarity."""
    weights = np.empty(len(parameters), np.float32)
    for k in range(len(parameters)):
        weights[k] = parameters[k]
    shape = np.empty((len(model.mean), 2))
    for i in range(len(shape)):
        for axis in range(2):
            offset = simd.splat(0)
            for k in range(0, len(weights), simd.LANES):
                offset += simd.load(model.basis, (2 * i + axis) * len(weights) + k) * simd.load(weights, k)
            shape[i, axis] = model.mean[i, axis] + simd.total(offset)
    return shape


@kernel
def to_points(model: ShapeModel, parameters: Array) -> Points:
    turn, shift = complex(parameters[0], parameters[1]), complex(parameters[2], parameters[3])
    return transform(deform(model, parameters), turn, shift)


@kernel
def to_parameters(model: ShapeModel, points: Points) -> Array:
    """The parameters of the model's closest shape. They are exact for points that came from `to_points`."""
    turn, shift = align(model.mean, points)
    back_turn, back_shift = invert(turn, shift)
    shape = transform(points, back_turn, back_shift)
    parameters = np.zeros(len(model.variances))
    for i in range(len(shape)):
        across, down = shape[i, 0] - model.mean[i, 0], shape[i, 1] - model.mean[i, 1]
        for k in range(len(parameters)):
            parameters[k] += model.basis[i, 0, k] * across + model.basis[i, 1, k] * down
    parameters[0], parameters[1], parameters[2], parameters[3] = turn.real, turn.imag, shift.real, shift.imag
    return parameters


def nudged(parameters: Array, turn: complex, shift: complex) -> Array:
    """The same shape, moved by a similarity given in the mean shape's own frame."""
    old_turn, old_shift = complex(*parameters[:2]), complex(*parameters[2:RIGID])
    turn, shift = old_turn * turn, old_shift + old_turn * shift
    return np.concatenate([(turn.real, turn.imag, shift.real, shift.imag), parameters[RIGID:]])
