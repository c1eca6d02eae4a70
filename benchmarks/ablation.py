"""What each part of the shipped model is worth, on 300-W common: python -m benchmarks.ablation DATA

Fits start from the mean shape, displaced as in training, so the finder plays no part.
"""

import sys
import time
from pathlib import Path

import cv2
import numpy as np

from benchmarks import yardstick
from mukam_live.datasets import read_dataset, read_grey
from mukam_live.features.crop import as_pixels
from mukam_live.model_file.model import load_model
from mukam_live.mukam.correction import corrected
from mukam_live.mukam.fitter import MukamFitter
from mukam_live.mukam.passes import Pass
from mukam_live.shape.pdm import to_parameters, to_points
from mukam_live.training.mukam.starts import rough_start

WEIGHTS = load_model().weights


class WithoutS1(Pass):
    """Each landmark's only candidate is its start."""

    def propose(self, ballot):
        self.s1.candidates[:], self.s1.counts[:] = self.view.points[:, None], 1


class WithoutS2(Pass):
    """Gauss-Newton aims at S1's highest maxima."""

    def vote(self, ballot):
        ballot.targets[:], ballot.weights[:] = self.s1.candidates[:, 0], 0.1


class WithoutLikelihoods(Pass):
    """S2 still votes, but thinks every candidate as likely as the average one."""

    def assess(self):
        super().assess()
        self.s2.likelihoods[:] = 0.4 * (np.arange(2) < self.s1.counts[:, None])


def with_stages(stages):
    fitter = MukamFitter(WEIGHTS)
    fitter.stages = stages(WEIGHTS.shape, WEIGHTS.appearance)
    return lambda pixels, start: fitter.fit(pixels, start).points


def without_corrections():
    fitter = MukamFitter(WEIGHTS._replace(corrections=()))

    def fit(pixels, start):
        nearer = fitter.approach(pixels, to_parameters(WEIGHTS.shape, start))
        return fitter.fit(pixels, to_points(WEIGHTS.shape, nearer)).points

    return fit


def corrections_alone():
    view = MukamFitter(WEIGHTS).stages.view

    def fit(pixels, start):
        parameters = to_parameters(WEIGHTS.shape, start)
        for correction in WEIGHTS.corrections:
            parameters = corrected(correction, view, pixels, parameters)
        return to_points(WEIGHTS.shape, parameters)

    return fit


def covered(grey, points, texture, rng):
    """One quadrant of the face's box, under part of a room."""
    low, half = points.min(0), np.ptp(points, axis=0) / 2
    corner = low + half * rng.integers(2, size=2)
    mask = cv2.rectangle(np.zeros_like(grey), corner.astype(int), (corner + half).astype(int), 1, cv2.FILLED)
    return np.where(mask, cv2.resize(texture, grey.shape[::-1]), grey)


def error(points, truth):
    return 100 * np.linalg.norm(points - truth, axis=1).mean() / np.linalg.norm(truth[45] - truth[36])


def report_warm_start(data):
    """The yardstick's sliding photos, fitted from the last frame or afresh."""

    class Cold(yardstick.Mukam):
        def step(self, image, seconds):
            return self.tracker.locate(image)

    frames = [yardstick.letterbox(image) for image in yardstick.frames(yardstick.videos(data / "clips")[0], 90)]
    for name, tracker, task in (("on", yardstick.Mukam(), yardstick.tracked), ("off", Cold(), yardstick.stills)):
        score, began = task(tracker, data, 4)["300w-common"]["error"], time.perf_counter()
        list(yardstick.follow(tracker, frames))
        print(
            f"warm start {name}: error {score:.2f}, {1e3 * (time.perf_counter() - began) / len(frames):.2f} ms a frame"
        )


def main(data):
    rng, test = np.random.default_rng(0), Path(data) / "test"
    rooms = [cv2.cvtColor(image, cv2.COLOR_BGR2GRAY) for image in yardstick.frames(test / "empty/rooms.mp4")]
    fits = {
        "the start": lambda pixels, start: start,
        "full model": with_stages(Pass),
        "S1 off": with_stages(WithoutS1),
        "S2 off": with_stages(WithoutS2),
        "S2's likelihoods off": with_stages(WithoutLikelihoods),
        "corrections off": without_corrections(),
        "corrections alone": corrections_alone(),
    }
    errors = []
    for photo in read_dataset([test / "stills/300w-common"]).photos:
        grey, start = read_grey(photo.path), to_points(WEIGHTS.shape, rough_start(WEIGHTS.shape, photo.points, rng))
        pictures = as_pixels(grey), as_pixels(covered(grey, photo.points, rooms[rng.integers(len(rooms))], rng))
        errors.append([[error(fit(pixels, start), photo.points) for pixels in pictures] for fit in fits.values()])
    for name, (clean, hidden) in zip(fits, np.mean(errors, axis=0), strict=True):
        print(f"{name:22} clean {clean:5.2f}   a quarter covered {hidden:5.2f}")
    report_warm_start(test)


if __name__ == "__main__":
    main(*sys.argv[1:])
