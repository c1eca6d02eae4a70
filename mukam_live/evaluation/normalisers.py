"""The lengths that an error is given as a share of."""

import numpy as np

from mukam_live.arrays import Array
from mukam_live.errors import DataError
from mukam_live.scheme import Scheme

NORMALISERS = {
    "eye-corners": "the distance between the outer eye corners",
    "pupils": "the distance between the eyes' centres",
    "box": "the face's size, sqrt(width x height) of the box round its labels",
}


def choose_normaliser(scheme: Scheme, wanted: str | None) -> str:
    has_eyes = {"right_eye", "left_eye"} <= scheme.parts.keys()
    if wanted is None:
        return "eye-corners" if has_eyes else "box"
    if wanted not in NORMALISERS:
        raise DataError(f"there is no normaliser {wanted!r}; choose from {', '.join(NORMALISERS)}")
    if wanted != "box" and not has_eyes:
        raise DataError(f"{wanted} needs the parts right_eye and left_eye, which the scheme {scheme.name} lacks")
    return wanted


def box_sizes(shapes: Array) -> Array:
    return np.sqrt(np.ptp(shapes, axis=-2).prod(-1))


def lengths(shapes: Array, scheme: Scheme, normaliser: str) -> Array:
    """In pixels, for each of the (faces, points, 2) shapes."""
    if normaliser == "box":
        return box_sizes(shapes)
    right, left = (shapes[:, list(scheme.parts[eye])] for eye in ("right_eye", "left_eye"))
    if normaliser == "pupils":
        return np.linalg.norm(right.mean(1) - left.mean(1), axis=1)
    spans = np.linalg.norm(right[:, :, None] - left[:, None], axis=3).reshape(len(shapes), -1)
    return spans[:, spans.mean(0).argmax()]
