"""Is the fit on a face? A small network reads the fine voter's hidden units."""

import math
from typing import Annotated, NamedTuple

import numpy as np

from mukam_live.arrays import Floats
from mukam_live.compiled import kernel
from mukam_live.features.dense import BLOCK, Dense, apply_dense


class Verifier(NamedTuple):
    hidden: Dense
    weights: Annotated[Floats, "32"]
    bias: float


@kernel
def face_chance(hidden: Dense, weights: Floats, bias: float, units: Floats) -> float:
    features = np.empty((1, BLOCK), np.float32)
    apply_dense(hidden, np.arange(1), units.reshape(1, units.size), features, 0.0)
    for k in range(BLOCK):
        bias += weights[k] * features[0, k]
    return 1 / (1 + math.exp(-min(max(bias, -30.0), 30.0)))
