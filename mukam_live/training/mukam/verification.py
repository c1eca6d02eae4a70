"""Learns to tell a fit on a face from one that has slid off it, or that clings to the background."""

from collections.abc import Sequence

import cv2
import numpy as np
from numpy.random import Generator
from scipy.special import expit
from tqdm import trange

from mukam_live.arrays import Array, Image, Pixels
from mukam_live.features.crop import as_pixels
from mukam_live.features.dense import BLOCK, quantise
from mukam_live.finder.search import Effort, Finder
from mukam_live.model_file.finder import load_finder
from mukam_live.mukam.fitter import MukamFitter, MukamWeights
from mukam_live.mukam.verifier import Verifier
from mukam_live.mukam.view import FACE
from mukam_live.shape.pdm import RIGID, nudged, to_parameters, to_points
from mukam_live.shape.similarity import mean_distance
from mukam_live.training.augment import backlight, degrade, underexpose
from mukam_live.training.mkl import fit_platt
from mukam_live.training.mukam.starts import displaced, rough_start, unsettled
from mukam_live.training.network import Dropout, Layer, learning_rate
from mukam_live.training.samples import SampleMaker
from mukam_live.training.workers import each

ON_FACE, OFF_FACE = 0.085, 0.17
"""Mean misses, in face sizes. What lies between them teaches nothing."""
_CHUNK, _BATCH, _FOLDS = 20, 256, 8
_CREDULOUS = Effort(-4.0, 0.4, (-7.0, -6.0))
"""A search that falls for the look-alikes which the confidence must reject."""

Example = tuple[Array, bool, int]
"""The fine voter's hidden units, whether they were on a face, and which photo they are from."""


def untrained_verifier(landmarks: int) -> Verifier:
    return Verifier(quantise(np.zeros((1, landmarks * BLOCK, BLOCK)), np.zeros((1, BLOCK))), np.zeros(BLOCK, "f"), 0.0)


def learn_verifier(
    weights: MukamWeights, maker: SampleMaker, backgrounds: Sequence[Image], samples: int, rng: Generator
) -> Verifier:
    finder = Finder(load_finder())

    def examples(_: int, rng: Generator) -> list[Example]:
        fitter = MukamFitter(weights)
        found = [example for _ in range(_CHUNK) for example in _on_sample(fitter, weights, maker, rng)]
        for index in rng.integers(len(backgrounds), size=4).tolist():
            scene = _varied(backgrounds[index], rng)
            places = [(face.centre, face.turn) for face in finder.search(scene, _CREDULOUS)[: _CHUNK // 2]]
            places += [_anywhere(scene, rng) for _ in range(_CHUNK // 8)]
            found += [
                (units, False, index) for place in places for units in _on_scene(fitter, weights, scene, *place, rng)
            ]
        return found

    found = [example for chunk in each("Confidence", examples, max(16, samples // _CHUNK), rng) for example in chunk]
    units, labels, photos = map(np.array, zip(*found, strict=True))
    held_out = photos % _FOLDS == 0
    hidden, output = _train(units, labels, np.flatnonzero(~held_out), rng)
    decisions = output.forward(hidden.forward(units[held_out][None].astype(np.float32))).ravel()
    slope, bias = fit_platt(decisions, np.where(labels[held_out], 1, -1))
    slope = max(-slope, 0.1)
    return Verifier(hidden.quantised(), slope * output.weights.ravel(), slope * output.biases.item() - bias)


def _on_sample(fitter: MukamFitter, weights: MukamWeights, maker: SampleMaker, rng: Generator) -> list[Example]:
    """A cold fit, a warm one, and one from a start that has come off the face."""
    model, index, examples = weights.shape, int(rng.integers(len(maker.portraits))), []
    pixels, truth, _ = maker.make(index, rng)
    pixels = _at_times_underexposed(pixels[:, :, 0], rng)
    size = FACE * abs(complex(*to_parameters(model, truth)[:2]))

    def attempt(start: Array) -> Array:
        fitted = fitter.stages.run(fitter.fine, pixels, start)
        miss = mean_distance(to_points(model, fitted), truth) / size
        if not ON_FACE < miss < OFF_FACE:
            examples.append((fitter.fine.hidden.ravel().astype(np.float16), miss <= ON_FACE, index))
        return fitted

    fitted = attempt(fitter.approach(pixels, rough_start(model, truth, rng)))
    attempt(unsettled(model, fitted, rng, rng.uniform(0.2, 2.5)))
    astray = displaced(fitted, rng, rng.uniform(3, 6))
    if rng.random() < 0.5:
        whole, shrink = rough_start(model, truth, rng), rng.uniform(0.25, 0.6)  # A box on a part of the face.
        astray = fitter.approach(pixels, nudged(whole, shrink, FACE * complex(*rng.normal(0, 0.35, 2))))
    attempt(fitter.stages.run(fitter.fine, pixels, astray))
    return examples


def _varied(background: Image, rng: Generator) -> Pixels:
    turned = np.rot90(background[:, :: rng.choice((-1, 1))], rng.choice((0, 0, 1, 3)))
    across, down = np.exp(rng.normal(0, 0.15, 2)) * 480 / max(turned.shape)
    size = max(8, round(across * turned.shape[1])), max(8, round(down * turned.shape[0]))
    grey = np.asarray(cv2.resize(turned, size, interpolation=cv2.INTER_AREA), np.uint8)
    if rng.random() < 0.6:
        grey = degrade(grey, 80, rng)
    if rng.random() < 0.1:
        grey = backlight(grey, rng.uniform(0, size), rng.uniform(80, 400), rng)
    return _at_times_underexposed(grey, rng)


def _at_times_underexposed(grey: Image, rng: Generator) -> Pixels:
    return as_pixels(underexpose(grey, rng) if rng.random() < 0.25 and grey.std() > 25 else grey)


def _anywhere(scene: Pixels, rng: Generator) -> tuple[complex, complex]:
    height, width, _ = scene.shape
    size = 30 * max(1, min(height, width) / 40) ** rng.random()
    return complex(rng.uniform(0, width), rng.uniform(0, height)), size * np.exp(1j * rng.normal(0, 0.2))


def _on_scene(
    fitter: MukamFitter, weights: MukamWeights, scene: Pixels, centre: complex, width: complex, rng: Generator
) -> list[Array]:
    """Fits that settle on whatever is most like a face, since those are the ones that a tracker would keep."""
    turn = width / FACE
    shift = centre - turn * complex(*weights.shape.mean.mean(0))
    parameters = rng.normal(0, 0.6 * np.sqrt(weights.shape.variances))
    parameters[:RIGID] = turn.real, turn.imag, shift.real, shift.imag
    if rng.random() < 0.8:
        parameters[RIGID:] = 0
        parameters = fitter.approach(scene, parameters)
    seen = []
    for _ in range(2):
        parameters = fitter.stages.run(fitter.fine, scene, parameters)
        seen.append(fitter.fine.hidden.ravel().astype(np.float16))
    return seen


def _train(units: Array, labels: Array, usable: Array, rng: Generator) -> tuple[Layer, Layer]:
    hidden, output = Layer(1, units.shape[1], BLOCK, rng, relu=True), Layer(1, BLOCK, 1, rng, relu=False)
    dropout, steps = Dropout(0.3, rng), max(300, 14 * len(usable) // _BATCH)
    for step in trange(steps, desc="Confidence's network", disable=None):
        chosen = rng.choice(usable, _BATCH)
        inputs = units[chosen][None] * dropout.mask((1, _BATCH, units.shape[1]))
        chances = expit(output.forward(hidden.forward(inputs)))
        output.backward((chances - labels[chosen][:, None]) / np.float32(_BATCH))
        hidden.backward(output.input_gradient())
        for layer in (hidden, output):
            layer.step(learning_rate(1e-3, step / steps), 0.3)
    return hidden, output
