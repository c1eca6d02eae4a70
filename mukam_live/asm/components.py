"""Detectors of eyes, nose and mouth (Section III): histograms of LBP or SURF words, judged by an RBF SVM."""

from typing import Annotated, NamedTuple

import numpy as np
from numpy.typing import NDArray

from mukam_live.arrays import Array, Floats, Points
from mukam_live.asm.pyramid import MIDDLE, SIDE
from mukam_live.compiled import kernel
from mukam_live.features.dense import Dense, apply_dense, padded
from mukam_live.features.lbp import LBP_WORDS, lbp_words
from mukam_live.features.surf import SIZES, describe_surf

CELL_SIZES = {"right_eye": (8, 7), "left_eye": (8, 7), "nose": (9, 9), "mouth": (13, 8)}
"""By the scheme's name for a component: the width and height of the cells of its window, in pixels of the view."""
CELLS = 3
"""Along each side of a window. Each cell has its own histogram."""
STRIDE = 3
REACH = 4 * STRIDE
"""How far a component is sought from where the start has it."""


def grid(steps: Array) -> Array:
    return np.stack(np.meshgrid(steps, steps), -1).reshape(-1, 2)


SEARCH_GRID = grid(np.arange(-REACH, REACH + 1, STRIDE))
SURF_GRID = grid(np.arange(0.0, SIDE, 2))


class Detector(NamedTuple):
    """Its SVM's decision is `coefficients · exp(exponents(histograms)) + bias`."""

    name: str
    members: Annotated[NDArray[np.int64], "members"]
    """The landmarks whose centroid is the component's centre."""
    exponents: Dense
    """Histograms have length 1, so an RBF kernel's exponent is affine in them."""
    coefficients: Annotated[Floats, "support"]
    bias: float


class Components(NamedTuple):
    vocabulary: Annotated[Floats, "words size"]
    """The k-means centres of SURF descriptors. It is empty for LBP."""
    detectors: tuple[Detector, ...]

    def check(self) -> None:
        if len(self.vocabulary) and self.vocabulary.shape[1] not in SIZES:
            raise ValueError("the vocabulary is not of SURF descriptors")
        for detector in self.detectors:
            if detector.name not in CELL_SIZES or not len(detector.members) or not len(detector.coefficients):
                raise ValueError(f"the detector of {detector.name!r} is wrong")
            detector.exponents.expect(1, CELLS**2 * word_count(self.vocabulary), len(detector.coefficients))


def word_count(vocabulary: Floats) -> int:
    return len(vocabulary) or LBP_WORDS


def word_map(view: Floats, vocabulary: Floats) -> Array:
    """The word of each pixel of the pyramid's finest level."""
    if not len(vocabulary):
        return lbp_words(view).astype(np.intp)
    nearness = describe_surf(view, SURF_GRID, vocabulary.shape[1]) @ vocabulary.T - (vocabulary**2).sum(1) / 2
    return nearness.argmax(1).reshape(SIDE // 2, -1).repeat(2, 0).repeat(2, 1)


@kernel
def histograms(words: Array, count: int, centres: Points, cell: tuple[int, int]) -> Floats:
    """For the window at each centre, the roots of its cells' shares of each word. Centres are from the middle."""
    width, height = cell
    counts = np.zeros((len(centres), CELLS, CELLS, count), np.float32)
    for i in range(len(centres)):
        left = int(np.floor(centres[i, 0] + MIDDLE - CELLS * width / 2 + 1))
        top = int(np.floor(centres[i, 1] + MIDDLE - CELLS * height / 2 + 1))
        for y in range(CELLS * height):
            row = words[min(max(top + y, 0), SIDE - 1)]
            for column in range(CELLS):
                bins = counts[i, y // height, column]
                for x in range(left + column * width, left + (column + 1) * width):
                    bins[row[min(max(x, 0), SIDE - 1)]] += 1
    return np.sqrt(counts.reshape(len(centres), -1) * np.float32(1 / (CELLS**2 * width * height)))


def decide(detector: Detector, windows: Floats) -> Array:
    support = len(detector.coefficients)
    exponents = np.empty((len(windows), padded(support)), np.float32)
    apply_dense(detector.exponents, np.zeros(len(windows), np.int64), windows, exponents, -np.inf)
    return (np.exp(exponents[:, :support]) * detector.coefficients).sum(1) + detector.bias


def peak(centres: Points, decisions: Array) -> Array | None:
    """The centre of the best window, refined by its neighbours; None if no window is accepted."""
    best = decisions.argmax()
    if not decisions[best] > 0:
        return None
    near = np.abs(centres - centres[best]).max(1) < 1.5 * STRIDE
    return np.average(centres[near], 0, np.exp(3 * (decisions[near] - decisions[best])))


def detect(components: Components, view: Floats, start: Points) -> list[Array | None]:
    """Each detector's component, sought round its place in `start`. All are in the mean shape's units."""
    words, count = word_map(view, components.vocabulary), word_count(components.vocabulary)
    found = []
    for detector in components.detectors:
        centres = start[detector.members].mean(0) + SEARCH_GRID
        found.append(peak(centres, decide(detector, histograms(words, count, centres, CELL_SIZES[detector.name]))))
    return found
