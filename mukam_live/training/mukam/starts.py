"""The starts that a fit meets in use, as parameters of the shape model."""

import numpy as np
from numpy.random import Generator

from mukam_live.arrays import Array, Points
from mukam_live.mukam.view import FACE
from mukam_live.shape.pdm import RIGID, ShapeModel, deform, nudged, to_parameters


def displaced(parameters: Array, rng: Generator, amount: float = 1) -> Array:
    """Moved, scaled and rolled. At an `amount` of 1, by as much as a finder's box is off."""
    turn = np.exp(complex(*rng.normal(0, (0.075 * amount, 0.12 * amount))))
    return nudged(parameters, turn, FACE * complex(*rng.normal(0, 0.055 * amount, 2)))


def rough_start(model: ShapeModel, truth: Points, rng: Generator) -> Array:
    """The mean shape in a finder's box."""
    parameters = to_parameters(model, truth)
    parameters[RIGID:] = 0
    return displaced(parameters, rng, 1.5 if rng.random() < 0.15 else 1)


def near_start(model: ShapeModel, truth: Points, rng: Generator, amount: float) -> Array:
    """A shape that another pass, or the last frame, might have left. An `amount` of 1 is as far as a rough start."""
    parameters = to_parameters(model, truth)
    spread = np.sqrt(model.variances[RIGID:])
    # A fit finds a face's large modes, and misses most of its small ones.
    missed = 1 / (1 + (spread / (0.5 * FACE * amount**1.5)) ** 1.2)
    noise = rng.normal(0, 0.7 * spread * np.sqrt(missed * (1 - missed)))
    parameters[RIGID:] = parameters[RIGID:] * (1 - missed) + noise
    return displaced(parameters, rng, amount * rng.uniform(0.3, 1))


def unsettled(model: ShapeModel, parameters: Array, rng: Generator, amount: float) -> Array:
    """A fit as the next frame's start: the head has moved a little, and at times one part has changed its shape."""
    spread = np.sqrt(model.variances)
    spread[:RIGID] = 0
    start = parameters + rng.normal(0, amount * np.minimum(0.35 * spread, 2.5))
    if rng.random() < 0.3:
        change = deform(model, rng.normal(0, spread)) - deform(model, start)
        distances = np.linalg.norm(model.mean - rng.choice(model.mean), axis=1, keepdims=True)
        window = np.exp(-((distances / (0.17 * FACE)) ** 2))
        start += np.tensordot(window * (change - (window * change).sum(0) / window.sum()), model.basis, 2)
    return displaced(start, rng, 0.15 * amount)
