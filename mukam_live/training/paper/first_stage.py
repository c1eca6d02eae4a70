"""Learns S1: a linear multi-kernel SVM on grey patches for each landmark, in its primal form (Eq. 12)."""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.random import Generator
from sklearn.svm import LinearSVC

from mukam_live.arrays import Array, Floats, Points
from mukam_live.mukam.paper.box import CANVAS, SCALES, equalised_planes
from mukam_live.mukam.paper.stages import MOST_CANDIDATES, TAPS, Candidates, FirstStage
from mukam_live.training.mkl import simple_mkl
from mukam_live.training.paper.faces import BoxedFace, nearest_pixels
from mukam_live.training.workers import each

PENALTY = 1.0
MKL_EXAMPLES = 1000
"""SimpleMKL needs whole kernel matrices, so it sets the betas on this many patches. The SVM then learns from all."""
NEGATIVES, NEAREST_NEGATIVE, FARTHEST_NEGATIVE = 16, 4, 6
HARD_NEGATIVES = 4
GREY_UNIT = 255.0

_AROUND = np.argwhere(np.ones((3, 3))) - 1
_GRID = np.argwhere(np.ones((2 * FARTHEST_NEGATIVE + 1,) * 2)) - FARTHEST_NEGATIVE
_RING = _GRID[(np.hypot(*_GRID.T) >= NEAREST_NEGATIVE) & (np.hypot(*_GRID.T) <= FARTHEST_NEGATIVE)]
_STEPS = np.arange(TAPS) - TAPS // 2
_TAPS = np.array(
    [scale * CANVAS**2 + ((_STEPS[:, None] * CANVAS + _STEPS).ravel() << scale) for scale in range(SCALES)]
)


def grey_patches(planes: Floats, places: Array) -> Floats:
    """`[..., scale, tap]` for `places[..., 2]`: the pixels that S1's filters meet there."""
    return planes.ravel()[(nearest_pixels(places) @ (1, CANVAS))[..., None, None] + _TAPS]


def sample_places(points: Array, rng: Generator) -> Array:
    """(landmarks, 25, 2): 9 positives, on each landmark and around it, then 16 negatives 4 to 6 pixels away."""
    return np.round(points)[:, None] + np.concatenate([_AROUND, rng.choice(_RING, NEGATIVES, replace=False)])


def wrong_places(candidates: Candidates, points: Points, rng: Generator) -> tuple[Array, Array]:
    """The candidates that miss each landmark, S1's best first, and their count. Sampled negatives follow them."""
    places = np.concatenate([candidates.places, sample_places(points, rng)[:, len(_AROUND) :]], 1)
    wrong = np.linalg.norm(places - points[:, None], axis=2) >= NEAREST_NEGATIVE
    wrong[:, :MOST_CANDIDATES] &= np.arange(MOST_CANDIDATES) < candidates.counts[:, None]
    order = np.argsort(~wrong, axis=1, kind="stable")
    return np.take_along_axis(places, order[:, :, None], 1), wrong[:, :MOST_CANDIDATES].sum(1)


def learn_first_stage(faces: Sequence[BoxedFace], rois: Array, rng: Generator) -> FirstStage:
    """Train, add the wrong maxima that score highest, and train again."""

    def gather(title: str, choose: Callable[[Floats, Points, Generator], Array]) -> Array:
        def cut(index: int, rng: Generator) -> Array:
            planes = equalised_planes(faces[index].grey)
            return grey_patches(planes, choose(planes, faces[index].points, rng)).round().astype(np.uint8)

        return np.stack(list(each(title, cut, len(faces), rng)), 1)

    patches = gather("S1's patches", lambda _, points, rng: sample_places(points, rng))
    first = _learn(patches, rois, rng)

    def fooling(planes: Floats, points: Points, rng: Generator) -> Array:
        return wrong_places(first.propose(planes), points, rng)[0][:, :HARD_NEGATIVES]

    return _learn(np.concatenate([patches, gather("S1's bootstrap", fooling)], 2), rois, rng)


def _learn(patches: Array, rois: Array, rng: Generator) -> FirstStage:
    """From `patches[landmark, face, k]`, where the first 9 of each face are the positives."""
    labels = np.tile(np.where(np.arange(patches.shape[2]) < len(_AROUND), 1, -1), patches.shape[1])

    def learn(landmark: int, rng: Generator) -> tuple[Array, Array]:
        greys = patches[landmark].reshape(len(labels), SCALES, -1) / GREY_UNIT
        greys -= greys.mean(2, keepdims=True)  # The filters then sum to zero, and ignore brightness.
        some = rng.permutation(len(labels))[:MKL_EXAMPLES]
        by_scale = greys[some].swapaxes(0, 1).astype(np.float32)
        betas = simple_mkl(by_scale @ by_scale.swapaxes(1, 2), labels[some], PENALTY, gap=0.03).beta
        roots = np.sqrt(betas)[:, None]
        svm = LinearSVC(C=PENALTY, dual=False, tol=1e-2).fit((greys * roots).reshape(len(labels), -1), labels)
        return (svm.coef_.reshape(SCALES, -1) * roots / GREY_UNIT).reshape(SCALES, TAPS, TAPS), betas

    filters, betas = zip(*each("S1", learn, len(patches), rng), strict=True)
    return FirstStage(rois, np.array(filters, np.float32), np.array(betas, np.float32))
