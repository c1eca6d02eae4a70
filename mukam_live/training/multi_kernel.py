"""Learns one landmark's exact multi-kernel SVM, with bootstrapped hard negatives and a calibration."""

from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from mukam_live.arrays import Array, Floats
from mukam_live.mukam.exact import EXPONENTIAL_CHI2, ExactMachine, Kernel
from mukam_live.training.mkl import cross_validated_decisions, fit_platt, simple_mkl


class Examples(NamedTuple):
    """One landmark's candidates."""

    descriptors: Floats
    """(scales, candidates, 128)"""
    labels: Array
    """+1 for a right candidate, -1 for a wrong one."""
    photos: Array
    """The photo that each came from."""


def learn_exact(
    examples: Examples, size: int, rng: Generator, kernel: Kernel = EXPONENTIAL_CHI2, penalty: float = 3.0
) -> tuple[ExactMachine, tuple[float, float]]:
    """Train, add the wrong candidates that fool the machine, and train again on `size`. Also gives Platt's a and b."""
    histograms, labels, order = examples.descriptors**2, examples.labels, rng.permutation(len(examples.labels))
    some = histograms.take(order[:200], 1)
    gammas = np.array([1 / (kernel.measure(scale, scale).mean() + 1e-6) for scale in some], np.float32)

    def train(chosen: Array) -> tuple[ExactMachine, Array]:
        own = histograms.take(chosen, 1)
        kernels = kernel.matrices(own, own, gammas)
        betas, coefficients, bias = simple_mkl(kernels, labels[chosen], penalty, gap=0.03)
        used = np.flatnonzero(coefficients)
        return ExactMachine(own.take(used, 1), gammas, betas, coefficients[used], bias), np.tensordot(betas, kernels, 1)

    natural, rest = order[: size * 7 // 8], order[size * 7 // 8 :]
    wrong = rest[labels[rest] < 0][: size // 2]
    fooled = train(natural[: size // 2])[0].decide(examples.descriptors.take(wrong, 1), kernel)
    chosen = np.concatenate([natural, wrong[np.argsort(-fooled)[: size // 8]]])
    machine, combined = train(chosen)
    # Hard negatives are not a fair sample of what S1 proposes, so the calibration leaves them out.
    decisions = cross_validated_decisions(combined, labels[chosen], penalty, examples.photos[chosen])
    return machine, fit_platt(decisions[: len(natural)], labels[natural])
