"""Teaches one network from faces, and from the look-alikes that have fooled it."""

import numpy as np
from numpy.random import Generator
from scipy.special import expit

from mukam_live.arrays import Array, Floats, Pixels
from mukam_live.finder.patch import cut_patch
from mukam_live.training.finder.convolution import Learner
from mukam_live.training.finder.scenes import Scene

_REMEMBERED = 100_000
_DECAY = 0.05
_PLACING = np.array([6, 6, 4, 4], np.float32)
"""The weight in the loss of errors in x, y, size and roll, against that of the score."""


class Pupil:
    def __init__(self, learner: Learner, rng: Generator) -> None:
        self.learner, self._rng = learner, rng
        network = learner.network()
        self._side, self._face_width = network.side, network.face_width
        self._decoys = np.zeros((_REMEMBERED, self._side, self._side, 1), np.float16)
        self._decoy_scores = np.zeros(_REMEMBERED, np.float32)
        self._seen = 0

    def remember_decoy(self, pixels: Pixels, centre: complex, turn: complex, score: float) -> None:
        """Keep a window that holds no face. When memory is full it replaces an easy one."""
        slot = self._seen
        if slot >= _REMEMBERED:
            slots = self._rng.integers(_REMEMBERED, size=2)
            slot = slots[self._decoy_scores[slots].argmin()]
        self._decoys[slot], self._decoy_scores[slot] = self._cut(pixels, centre, turn), score
        self._seen += 1

    def study(self, scenes: list[Scene], offsets: Array, changes: Array, rate: float) -> float:
        """One step, on each scene's face and as many decoys. Gives the mean loss of the scores.

        Each face is shown through a window from which it lies at `offsets`, turned by `exp(changes)`.
        """
        count = len(scenes)
        turns = np.array([scene.turn for scene in scenes]) * np.exp(-changes)
        centres = np.array([scene.centre for scene in scenes]) - turns * offsets
        slots = self._pick_decoys(count)
        patches = np.empty((2 * count, self._side, self._side, 1), np.float32)
        for index, (scene, centre, turn) in enumerate(zip(scenes, centres.tolist(), turns.tolist(), strict=True)):
            patches[index] = self._cut(scene.pixels, centre, turn)
        patches[count:] = self._decoys[slots, :, :: self._rng.choice((-1, 1))]
        outputs = self.learner.forward(patches)
        self._decoy_scores[slots] = outputs[count:, 0]
        is_face = np.arange(2 * count) < count
        gradient = np.zeros_like(outputs)
        gradient[:, 0] = expit(outputs[:, 0]) - is_face
        errors = outputs[:count, 1:] - np.column_stack([offsets, changes]).view(float)
        gradient[:count, 1:] = 0.25 * _PLACING * np.clip(4 * _PLACING * errors, -1, 1)  # Huber's loss
        self.learner.learn(gradient / np.float32(2 * count), rate, _DECAY)
        return float(np.logaddexp(0, np.where(is_face, -1, 1) * outputs[:, 0]).mean())

    def _pick_decoys(self, count: int) -> Array:
        """Half at random, and half the hardest of several."""
        slots = self._rng.integers(max(1, min(self._seen, _REMEMBERED)), size=(count, 6))
        best = np.where(np.arange(count) % 2, self._decoy_scores[slots].argmax(1), 0)
        return slots[np.arange(count), best]

    def _cut(self, pixels: Pixels, centre: complex, turn: complex) -> Floats:
        return cut_patch(pixels, centre, turn / self._face_width, self._side, self._side)
