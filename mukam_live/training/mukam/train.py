"""Trains each part of the live model in turn."""

import logging
from collections.abc import Sequence
from pathlib import Path

import cv2
import numpy as np
from joblib import Memory
from numpy.random import Generator

from mukam_live.arrays import Array, Image
from mukam_live.datasets import Dataset, LabelledPhoto, photo_id, read_grey
from mukam_live.mukam.appearance import Appearance
from mukam_live.mukam.correction import Correction
from mukam_live.mukam.fitter import MukamWeights
from mukam_live.mukam.view import FACE
from mukam_live.shape.pdm import ShapeModel, learn_shape_model, normalise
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


def train_mukam(
    dataset: Dataset, backgrounds: Sequence[Image] = (), effort: float = 1, seed: int = 0, cache: Path | None = None
) -> MukamWeights:
    """`backgrounds` are pictures with no face in them. The work grows with the number of faces, and with `effort`.

    A stage whose inputs are in the `cache` folder is not trained again.
    """
    rng, for_features, for_voters, for_verifier = np.random.default_rng(seed).spawn(4)
    cached = Memory(cache and cache / "stages", verbose=0).cache
    photos, portraits = _portraits(dataset.photos, rng)
    people = [_upside_down(photos[index]) for index in rng.permutation(len(photos))[:MOST_BACKGROUNDS]]
    maker = SampleMaker(portraits, dataset.scheme, backgrounds or people)
    samples = int(effort * min(3000 + 50 * len(photos), 250_000))
    sources = np.unique([photo_id(photo) for photo in photos], return_inverse=True)[1]

    few = int(np.clip(samples // 2, 300, 16_000))
    shape, corrections, appearance = cached(_learn_features)(maker, sources, few, for_features)
    wide, fine = cached(learn_voters)(shape, corrections, appearance, maker, samples, for_voters)
    weights = MukamWeights(shape, corrections, appearance, wide, fine, untrained_verifier(dataset.scheme.size))
    clutter = [*backgrounds, *people[: len(backgrounds) or None]]
    return weights._replace(verifier=learn_verifier(weights, maker, clutter, min(samples // 6, 20_000), for_verifier))


def _learn_features(
    maker: SampleMaker, sources: Array, samples: int, rng: Generator
) -> tuple[ShapeModel, tuple[Correction, ...], Appearance]:
    chosen = np.resize(rng.permutation(len(sources)), samples)
    seen = list(each("Samples", lambda index, rng: maker.make(chosen[index], rng), samples, rng))
    shape = learn_shape_model(np.array([sample.points for sample in seen[:8000]]), FACE, MODES)
    corrections, filters = learn_corrections(shape, seen, rng), learn_experts(shape, seen[:2000], rng)
    few = min(3200, 200 + 30 * len(sources))
    return shape, corrections, learn_appearance(shape, filters, seen[:few], sources[chosen[:few]], rng)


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
