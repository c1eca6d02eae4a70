"""Learns where a model's mean shape lies in the finder's box, so that models of any scheme share one finder."""

from collections.abc import Sequence

import numpy as np

from mukam_live.arrays import Points
from mukam_live.datasets import LabelledPhoto, read_grey
from mukam_live.errors import DataError
from mukam_live.features.crop import as_pixels
from mukam_live.finder import Detection, Finder
from mukam_live.model_file.finder import load_finder
from mukam_live.model_file.model import Placement
from mukam_live.shape.similarity import align

MOST_PHOTOS = 200

Match = tuple[Points, Detection]


def find_labelled_faces(photos: Sequence[LabelledPhoto]) -> list[Match]:
    """The labels of some of the photos, each with the finder's detection of that face."""
    finder, matches = Finder(load_finder()), []
    for photo in photos[:: -(-len(photos) // MOST_PHOTOS)]:
        centre = complex(*photo.points.mean(0))
        near = [
            face
            for face in finder.search(as_pixels(read_grey(photo.path)))
            if abs(face.centre - centre) < 0.6 * abs(face.turn)
        ]
        matches += [(photo.points, face) for face in near[:1]]
    if not matches:
        raise DataError(
            "the face finder sees no face where the labels are; are these photos of faces, and the labels theirs?"
        )
    return matches


def learn_placement(mean: Points, matches: Sequence[Match]) -> Placement:
    turns, shifts = np.array([align(mean, points) for points, _ in matches]).T
    centres, sizes, _ = np.array([face for _, face in matches]).T
    parts = turns / sizes, (shifts - centres) / sizes
    return Placement(*(complex(np.median(part.real), np.median(part.imag)) for part in parts))
