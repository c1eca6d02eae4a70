"""Trains each part of the live model in turn."""

import logging
from collections.abc import Sequence

import cv2
import numpy as np
from numpy.random import Generator

from mukam_live.arrays import Image
from mukam_live.datasets import Dataset, LabelledPhoto, photo_id, read_grey
from mukam_live.mukam.fitter import MukamWeights
from mukam_live.mukam.view import FACE
from mukam_live.shape.pdm import learn_shape_model, normalise
from mukam_live.training.mukam.corrections import learn_corrections
from mukam_live.training.mukam.experts import learn_experts
from mukam_live.training.mukam.machines import learn_appearance
from mukam_live.training.mukam.verification import learn_verifier, untrained_verifier
from mukam_live.training.mukam.voters import learn_voters
from mukam_live.training.samples import Portrait, SampleMaker, cut_portrait
from mukam_live.training.workers import each

log = logging.getLogger(__name__)

MODES = 60
PROFILE = 0.16
"""In face sizes: a shape this far from the mean is in full profile, where half of its labels are guesses."""
MOST_BACKGROUNDS = 1000


def train_mukam(dataset: Dataset, backgrounds: Sequence[Image] = (), effort: float = 1, seed: int = 0) -> MukamWeights:
    """`backgrounds` are pictures with no face in them. The work grows with the number of faces, and with `effort`."""
    rng = np.random.default_rng(seed)
    photos, portraits = _portraits(dataset.photos, rng)
    if not backgrounds:
        backgrounds = [_upside_down(photos[index]) for index in rng.permutation(len(photos))[:MOST_BACKGROUNDS]]
    maker = SampleMaker(portraits, dataset.scheme, backgrounds)
    samples = int(effort * min(3000 + 70 * len(photos), 250_000))

    first = np.resize(rng.permutation(len(photos)), np.clip(samples // 2, 300, 16_000))
    seen = list(each("Samples", lambda index, rng: maker.make(first[index], rng), len(first), rng))
    shape = learn_shape_model(np.array([sample.points for sample in seen[:8000]]), FACE, MODES)
    corrections = learn_corrections(shape, seen, rng)
    filters = learn_experts(shape, seen[:2000], rng)
    few = min(len(seen), 3200, 100 * len(photos) // 3 + 200)
    sources = np.unique([photo_id(photo) for photo in photos], return_inverse=True)[1]
    appearance = learn_appearance(shape, filters, seen[:few], sources[first[:few]], rng)
    seen.clear()
    wide, fine = learn_voters(shape, corrections, appearance, maker, samples, rng)
    weights = MukamWeights(shape, corrections, appearance, wide, fine, untrained_verifier(len(shape.mean)))
    return weights._replace(verifier=learn_verifier(weights, maker, backgrounds, min(samples // 6, 20_000), rng))


def _portraits(photos: Sequence[LabelledPhoto], rng: Generator) -> tuple[list[LabelledPhoto], list[Portrait]]:
    mean = learn_shape_model(np.array([photo.points for photo in photos]), 1, 1).mean
    strangeness = np.array([np.sqrt(2 * ((normalise(mean, photo.points) - mean) ** 2).mean()) for photo in photos])
    limit = max(PROFILE, 2.5 * np.median(strangeness))
    kept = [photo for photo, distance in zip(photos, strangeness, strict=True) if distance <= limit]
    if len(kept) < len(photos):
        log.info("left out %d faces in full profile, or with labels far from the others'", len(photos) - len(kept))

    def cut(index: int, _: Generator) -> Portrait:
        return cut_portrait(read_grey(kept[index].path), kept[index].points, mean)

    return kept, list(each("Photos", cut, len(kept), rng))


def _upside_down(photo: LabelledPhoto) -> Image:
    """No face in it is then one that the tracker should hold."""
    return shrunk(read_grey(photo.path))[::-1].copy()


def shrunk(grey: Image) -> Image:
    scale = min(1, 800 / max(grey.shape))
    size = [max(8, round(side * scale)) for side in grey.shape[::-1]]
    return np.asarray(cv2.resize(grey, size, interpolation=cv2.INTER_AREA), np.uint8)
