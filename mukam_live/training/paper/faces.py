"""Training faces, boxed as a face finder would box them."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from mukam_live.arrays import Array, Image, Pixels, Points
from mukam_live.datasets import LabelledPhoto, photo_id, read_grey
from mukam_live.features.crop import as_pixels
from mukam_live.mukam.paper.box import BOX, FACE, MARGIN, cut_face
from mukam_live.scheme import Scheme
from mukam_live.shape.similarity import align, transform
from mukam_live.training.workers import each

COVERED = 0.99
SHIFT_ERROR, SIZE_ERROR, ROLL_ERROR = 0.03, 0.05, 0.07
"""Standard deviations of a finder's box: in face widths, as a ratio, and in radians."""


class BoxedFace(NamedTuple):
    grey: Image
    points: Points
    """On the canvas."""
    photo: str


def found_start(mean: Points, points: Points, rng: Generator) -> Points:
    """The mean shape on the face, as far off as a finder leaves it."""
    turn, shift = align(mean, points)
    shift += turn * FACE * complex(*rng.normal(0, SHIFT_ERROR, 2))
    return transform(mean, turn * np.exp(complex(*rng.normal(0, (SIZE_ERROR, ROLL_ERROR)))), shift)


def box_faces(
    photos: Sequence[LabelledPhoto], scheme: Scheme, mean: Points, count: int, rng: Generator
) -> list[BoxedFace]:
    """In a random order. A photo comes again, in another box and mirrored if the scheme allows, only after all have."""
    order = rng.permutation(len(photos))

    def box(index: int, rng: Generator) -> BoxedFace:
        photo = photos[order[index % len(photos)]]
        pixels, points = _read(photo, scheme.mirror if index // len(photos) % 2 else None)
        face = cut_face(pixels, mean, found_start(mean, points, rng))
        return BoxedFace(face.grey, face.inside(points), photo_id(photo))

    return list(each("Faces", box, count, rng))


def nearest_pixels(places: Array) -> Array:
    """Within the face's box."""
    return np.round(places).clip(MARGIN, MARGIN + BOX - 1).astype(np.int64)


def covering_rois(shapes: Array) -> Array:
    """For each landmark, the box that is left when the farthest 1% of its positions are dropped."""
    misses = np.abs(shapes - np.median(shapes, 0)) / (shapes.std(0) + 1e-9)
    nearest = np.argsort(misses.max(2), 0)[: int(np.ceil(COVERED * len(shapes)))]
    kept = nearest_pixels(np.take_along_axis(shapes, nearest[:, :, None], 0))
    return np.stack([kept.min(0), kept.max(0) + 1], 1)


def _read(photo: LabelledPhoto, mirror: tuple[int, ...] | None) -> tuple[Pixels, Points]:
    grey = read_grey(photo.path)
    if mirror is None:
        return as_pixels(grey), photo.points
    return as_pixels(grey[:, ::-1]), photo.points[list(mirror)] * (-1, 1) + (grey.shape[1] - 1, 0)
