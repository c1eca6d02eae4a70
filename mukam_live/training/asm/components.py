"""Learns the detectors of eyes, nose and mouth (Sections III and IV-A)."""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.random import Generator
from sklearn.cluster import KMeans
from sklearn.svm import SVC

from mukam_live.arrays import Array, Floats, Points
from mukam_live.asm.components import (
    CELL_SIZES,
    REACH,
    SURF_GRID,
    Components,
    Detector,
    decide,
    histograms,
    word_count,
    word_map,
)
from mukam_live.features.dense import quantise
from mukam_live.features.surf import describe_surf
from mukam_live.scheme import Scheme
from mukam_live.training.asm.views import View

FEATURES = {"lbp": 0, "surf64": 64, "surf128": 128}
"""By name, the length of the SURF descriptor."""
SURF_WORDS = 100
NEGATIVES = 4
"""For each positive."""
NEAREST_NEGATIVE = 4.0
GAMMA = 1.0
PENALTY = 1.0


def learn_components(
    views: Sequence[View], scheme: Scheme, feature: str, rng: Generator, tick: Callable[[], object] = lambda: None
) -> Components:
    """A detector for each component that the scheme names. `tick` is called once for each view."""
    names = [name for name in CELL_SIZES if name in scheme.parts]
    vocabulary = _learn_vocabulary(views, FEATURES[feature] if names else 0, rng)
    examples: dict[str, list[tuple[Floats, Array]]] = {name: [] for name in names}
    for view in views:
        words = word_map(view.pyramid[0], vocabulary)
        for name in names:
            centres, labels = example_windows(view, scheme.parts[name], rng)
            examples[name].append((histograms(words, word_count(vocabulary), centres, CELL_SIZES[name]), labels))
        tick()
    detectors = []
    for name in names:
        windows, labels = map(np.concatenate, zip(*examples[name], strict=True))
        if labels.any():  # A component that no photo shows is left out.
            detectors.append(learn_detector(name, scheme.parts[name], windows, labels))
    return Components(vocabulary, tuple(detectors))


def example_windows(view: View, members: Sequence[int], rng: Generator) -> tuple[Points, Array]:
    """The centres of windows on the component, if it can be seen, and round it; and which are on it."""
    distances = np.append(
        rng.uniform(0, 2), NEAREST_NEGATIVE * (1.7 * REACH / NEAREST_NEGATIVE) ** rng.random(NEGATIVES)
    )
    distances = distances[0 if view.visible[list(members)].mean() > 0.7 else 1 :]
    angles = rng.uniform(0, 2 * np.pi, len(distances))
    offsets = np.column_stack([distances * np.cos(angles), distances * np.sin(angles)])
    return view.points[list(members)].mean(0) + offsets, distances < NEAREST_NEGATIVE


def _learn_vocabulary(views: Sequence[View], size: int, rng: Generator) -> Floats:
    if not size:
        return np.zeros((0, 0), np.float32)
    descriptors = np.concatenate([describe_surf(view.pyramid[0], rng.choice(SURF_GRID, 30), size) for view in views])
    clusters = KMeans(SURF_WORDS, max_iter=30, random_state=int(rng.integers(2**31))).fit(descriptors)
    return np.ascontiguousarray(clusters.cluster_centers_, np.float32)


def learn_detector(name: str, members: Sequence[int], windows: Floats, labels: Array) -> Detector:
    kernel = np.exp(2 * GAMMA * (windows @ windows.T - 1))
    svm = SVC(C=PENALTY, kernel="precomputed", class_weight="balanced").fit(kernel, labels)
    support = windows[svm.support_]
    exponents = quantise(2 * GAMMA * support.T[None], np.full((1, len(support)), -2 * GAMMA))
    coefficients = svm.dual_coef_[0].astype(np.float32)
    unbiased = Detector(name, np.array(members, np.int64), exponents, coefficients, 0.0)
    # Rounding the support vectors to 8 bits shifts all decisions alike, so the bias can make up for it.
    return unbiased._replace(bias=float(np.mean(svm.decision_function(kernel) - decide(unbiased, windows))))
