"""Learns S2: each landmark's exact multi-kernel SVM over S1's candidates, then its compressed form."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.random import Generator
from sklearn.cluster import KMeans

from mukam_live.arrays import Array, Floats
from mukam_live.features.dense import quantise
from mukam_live.features.sift import SIFT_SIZE
from mukam_live.mukam.appearance import Appearance, Proposer
from mukam_live.mukam.exact import ExactMachine
from mukam_live.mukam.s2 import CENTRES, COMPACT, KernelMachine, describe_scales
from mukam_live.mukam.view import SIFT_SCALES, View
from mukam_live.shape.pdm import ShapeModel
from mukam_live.training.mukam.starts import near_start
from mukam_live.training.multi_kernel import Examples, learn_exact
from mukam_live.training.regression import principal_axes, ridge
from mukam_live.training.samples import Sample
from mukam_live.training.workers import each

PENALTY = 1.0
RIGHT_SHARE = 0.4
"""The share of a landmark's candidates, the nearest to it, that count as right. Jaw labels are looser than eyes'."""


class Compressed(NamedTuple):
    """One landmark's part of an `Appearance`. Scales run along the first axis of its arrays."""

    axes: Array
    offsets: Array
    centres: Array
    gammas: Array
    weights: Array
    slopes: Array
    betas: Array
    bias: float


def learn_appearance(
    model: ShapeModel, filters: Floats, samples: Sequence[Sample], photos: Array, rng: Generator
) -> Appearance:
    """`photos` tells which photo each sample was made from."""

    def candidates(index: int, rng: Generator) -> tuple[Array, Array]:
        view, proposer, sample = View(model), Proposer(filters), samples[index]
        view.look(sample.pixels, near_start(model, sample.points, rng, rng.uniform(0.1, 0.5)))
        proposer.propose(view, rng.uniform(2, 6))
        places = proposer.candidates[np.arange(len(filters)), rng.integers(proposer.counts)]
        descriptors = np.empty((SIFT_SCALES * len(filters), 1, SIFT_SIZE), np.float32)
        describe_scales(view.pyramid, places[:, None], descriptors)
        misses = np.linalg.norm(places - view.inside(sample.points), axis=1)
        return descriptors.reshape(SIFT_SCALES, -1, SIFT_SIZE), misses + 100 * ~sample.visible

    def learn(landmark: int, rng: Generator) -> tuple[Compressed, tuple[float, float]]:
        own = np.stack([sample[:, landmark] for sample in descriptors], 1)
        exact, platt = learn_exact(Examples(own, labels[:, landmark], photos), len(samples) // 4, rng, penalty=PENALTY)
        return compress(exact, own, rng), platt

    descriptors, misses = zip(*each("S2's candidates", candidates, len(samples), rng), strict=True)
    labels = np.where(np.argsort(np.argsort(misses, 0), 0) < RIGHT_SHARE * len(samples), 1, -1)
    return assemble(filters, *zip(*each("S2", learn, len(filters), rng), strict=True))


def compress(exact: ExactMachine, descriptors: Floats, rng: Generator) -> Compressed:
    """A reduced set: a few Gaussians and a linear term in each scale's principal components, fitted to decisions."""
    axes, offsets = principal_axes(descriptors, COMPACT)
    compact = descriptors @ axes + offsets[:, None]
    gammas = 2 * exact.gammas  # χ² is about twice the squared distance between the histograms' roots.
    decisions = exact.decide(descriptors)
    best, rest = np.split(np.argsort(-decisions), [len(decisions) // 3])
    groups = (best, 20), (rest, CENTRES - 20)  # The decision changes fastest around the right candidates.
    centres = np.array([np.vstack([_clusters(scale[rows], count, rng) for rows, count in groups]) for scale in compact])
    distances = (compact**2).sum(2)[:, :, None] + (centres**2).sum(2)[:, None] - 2 * compact @ centres.swapaxes(1, 2)
    terms = np.concatenate([np.exp(-gammas[:, None, None] * distances), compact], 2)
    factors, bias = ridge(np.hstack(list(terms), dtype=np.float64), decisions, 1e-3)
    weights, slopes = np.split(factors.reshape(SIFT_SCALES, -1), [CENTRES], axis=1)
    return Compressed(axes, offsets, centres, gammas, weights, slopes, exact.betas, float(bias))


def _clusters(rows: Array, count: int, rng: Generator) -> Array:
    return (
        KMeans(count, init="random", n_init=1, max_iter=5, random_state=rng.integers(2**31)).fit(rows).cluster_centers_
    )


def assemble(filters: Floats, landmarks: Sequence[Compressed], platt: Sequence[tuple[float, float]]) -> Appearance:
    *by_scale, biases = zip(*landmarks, strict=True)
    axes, offsets, centres, gammas, weights, slopes, betas = (np.stack(part, 1).astype(np.float32) for part in by_scale)
    pull = (2 * gammas[:, :, None, None] * centres).reshape(-1, CENTRES, COMPACT).transpose(0, 2, 1)
    exponents = quantise(pull, (-gammas[:, :, None] * (centres**2).sum(3)).reshape(-1, CENTRES))
    machine = KernelMachine(
        exponents, gammas, weights, slopes, np.array(biases, np.float32), np.array(platt, np.float32), betas
    )
    return Appearance(filters, quantise(axes.reshape(-1, SIFT_SIZE, COMPACT), offsets.reshape(-1, COMPACT)), machine)
