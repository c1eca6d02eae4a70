"""The shape model, ROIs, S1, S2 and the face check, in that order."""

import cmath
from collections.abc import Sequence

import numpy as np
from numpy.random import Generator

from mukam_live.arrays import Floats
from mukam_live.datasets import Dataset, LabelledPhoto, photo_id, read_grey
from mukam_live.errors import DataError
from mukam_live.features.crop import as_pixels
from mukam_live.mukam.paper import PaperFitter, PaperWeights
from mukam_live.mukam.paper.box import FACE
from mukam_live.mukam.paper.fitter import evidence
from mukam_live.shape.pdm import ShapeModel, learn_shape_model
from mukam_live.shape.similarity import align, transform
from mukam_live.training.mkl import fit_platt
from mukam_live.training.paper.faces import box_faces, covering_rois, found_start
from mukam_live.training.paper.first_stage import learn_first_stage
from mukam_live.training.paper.second_stage import learn_second_stage, select_candidates
from mukam_live.training.placement import find_labelled_faces, learn_placement
from mukam_live.training.workers import each

S1_FACES, S2_FACES = 500, 2021
"""The sizes of the paper's Sets 1 and 2."""
BOXES_PER_PHOTO = 10
"""At most, where photos are fewer than that."""
S2_EXAMPLES_PER_FACE = 1.5
MODES = 60
FEWEST_PHOTOS = 5
CHECK_PHOTOS = 100
"""At most. A tenth of the photos is kept from both stages, to calibrate the face check."""


def train_paper(dataset: Dataset, seed: int = 0) -> PaperWeights:
    rng = np.random.default_rng(seed)
    photos, held_out = _split(dataset.photos, rng)
    shape = _learn_shape(dataset.photos)
    faces = box_faces(photos, dataset.scheme, shape.mean, min(S2_FACES, BOXES_PER_PHOTO * len(photos)), rng)
    s1 = learn_first_stage(faces[:S1_FACES], covering_rois(np.array([face.points for face in faces])), rng)
    s2 = learn_second_stage(faces, select_candidates(faces, s1, rng), int(S2_EXAMPLES_PER_FACE * len(faces)), rng)
    unchecked = PaperWeights(shape, s1, s2, np.zeros(2, np.float32))
    return unchecked._replace(face_platt=_learn_face_check(unchecked, held_out, rng))


def _split(photos: Sequence[LabelledPhoto], rng: Generator) -> tuple[list[LabelledPhoto], list[LabelledPhoto]]:
    names = sorted(set(map(photo_id, photos)))
    if len(names) < FEWEST_PHOTOS:
        raise DataError(f"the paper preset needs at least {FEWEST_PHOTOS} different photos, and has {len(names)}")
    held = set(rng.choice(names, np.clip(len(names) // 10, 1, CHECK_PHOTOS), replace=False))
    return [one for one in photos if photo_id(one) not in held], [one for one in photos if photo_id(one) in held]


def _learn_shape(photos: Sequence[LabelledPhoto]) -> ShapeModel:
    """In pixels of the box, which holds the whole face even if the scheme spans only a part of it."""
    shapes = np.array([photo.points for photo in photos])
    span = abs(learn_placement(learn_shape_model(shapes, 1, 1).mean, find_labelled_faces(photos)).turn)
    return learn_shape_model(shapes, FACE * min(span, 1), MODES)


def _learn_face_check(weights: PaperWeights, photos: Sequence[LabelledPhoto], rng: Generator) -> Floats:
    """Fit each photo from a box on its face, and from one that is beside it at any angle."""
    fitter, mean = PaperFitter(weights), weights.shape.mean

    def on_and_off(index: int, rng: Generator) -> list[float]:
        photo = photos[index % len(photos)]
        turn, shift = align(mean, photo.points)
        aside, askew = (cmath.rect(rng.uniform(0.4, 1), rng.uniform(-np.pi, np.pi)) for _ in range(2))
        starts = found_start(mean, photo.points, rng), transform(mean, turn * askew, shift + turn * FACE * aside)
        pixels = as_pixels(read_grey(photo.path))
        return [evidence(fitter.fit(pixels, start).point_confidence) for start in starts]

    count = min(CHECK_PHOTOS, BOXES_PER_PHOTO * len(photos))
    scores = np.ravel(list(each("Face check", on_and_off, count, rng)))
    return np.array(fit_platt(scores, np.tile([1, -1], count)), np.float32)
