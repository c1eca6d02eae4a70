"""Learns S2: for each landmark, an exact multi-kernel SVM that tells the right candidate from S1's others."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from mukam_live.arrays import Array, Floats, Image
from mukam_live.mukam.exact import EXPONENTIAL_CHI2, ExactMachine, Kernel
from mukam_live.mukam.paper.alignment import best_places
from mukam_live.mukam.paper.box import equalised_planes, sift
from mukam_live.mukam.paper.stages import FirstStage, SecondStage
from mukam_live.training.multi_kernel import Examples, learn_exact
from mukam_live.training.paper.faces import BoxedFace
from mukam_live.training.paper.first_stage import NEAREST_NEGATIVE, wrong_places
from mukam_live.training.workers import each

Describe = Callable[[Image, Floats], Floats]
"""As `box.sift`."""

WRONG = 2
"""Wrong candidates taken from each face, beside the right one."""
LANDMARKS_AT_ONCE = 24
"""Bounds the memory that descriptors take."""


class Selection(NamedTuple):
    """The candidates that S2 learns from."""

    places: Floats
    """(faces, landmarks, 1 + WRONG, 2), the right one first."""
    wrong_counts: Array
    """(landmarks,): how many wrong candidates S1 gives on average."""


def select_candidates(faces: Sequence[BoxedFace], s1: FirstStage, rng: Generator) -> Selection:
    """Where S1 has no maximum on a landmark, the label itself is the right candidate."""

    def select(index: int, rng: Generator) -> tuple[Array, Array]:
        grey, points, _ = faces[index]
        candidates = s1.propose(equalised_planes(grey))
        misses = np.linalg.norm(candidates.places - points[:, None], axis=2)
        right = np.where(misses.min(1)[:, None] < NEAREST_NEGATIVE, best_places(candidates.places, -misses), points)
        wrong, counts = wrong_places(candidates, points, rng)
        drawn = [
            places[rng.choice(max(n, WRONG), WRONG, replace=False)] for places, n in zip(wrong, counts, strict=True)
        ]
        return np.concatenate([right[:, None], drawn], 1), counts

    places, counts = zip(*each("S2's candidates", select, len(faces), rng), strict=True)
    return Selection(np.array(places, np.float32), np.mean(counts, 0))


def describe_examples(faces: Sequence[BoxedFace], places: Floats, describe: Describe, rng: Generator) -> list[Examples]:
    """One for each landmark of `places`, which is laid out as a `Selection`'s."""
    described = list(each("S2's features", lambda i, _: describe(faces[i].grey, places[i]), len(faces), rng))
    labels, photos = np.tile([1] + [-1] * WRONG, len(faces)), np.repeat([face.photo for face in faces], 1 + WRONG)
    return [Examples(np.hstack([face[:, i] for face in described]), labels, photos) for i in range(places.shape[1])]


def learn_machines(
    examples: Sequence[Examples], size: int, rng: Generator, kernel: Kernel = EXPONENTIAL_CHI2
) -> Iterator[tuple[ExactMachine, tuple[float, float]]]:
    return each("S2", lambda i, rng: learn_exact(examples[i], size, rng, kernel), len(examples), rng)


def learn_second_stage(faces: Sequence[BoxedFace], selection: Selection, size: int, rng: Generator) -> SecondStage:
    """Each SVM learns from `size` candidates."""
    learned: list[tuple[ExactMachine, tuple[float, float]]] = []
    for first in range(0, len(selection.wrong_counts), LANDMARKS_AT_ONCE):
        places = selection.places[:, first : first + LANDMARKS_AT_ONCE]
        learned += learn_machines(describe_examples(faces, places, sift, rng), size, rng)
    machines, lines = zip(*learned, strict=True)
    platt = np.array(lines, np.float32)
    platt[:, 1] += np.log(np.maximum(selection.wrong_counts / WRONG, 1))  # In use, more candidates are wrong.
    return SecondStage(machines, platt)
