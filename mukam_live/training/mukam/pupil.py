"""A voter in training, with a memory of the evidence that it has met."""

import numpy as np
from numpy.random import Generator
from scipy.special import expit

from mukam_live.arrays import Array, Floats
from mukam_live.features.dense import quantise
from mukam_live.mukam.appearance import DESCRIBED, EVIDENCE
from mukam_live.mukam.voter import LOCAL, VOTE, Voter
from mukam_live.training.network import Dropout, Layer

BATCH = 192
WELL_PLACED = 7.0
"""In pixels of the view: an eighth of the distance between the eyes' outer corners."""
_LEVELS = 127
_INPUT_GAINS = np.array([12] * DESCRIBED + [8] * (EVIDENCE - DESCRIBED), np.float32)
_OUTPUT_GAINS = np.array([2, 2, 1, 2], np.float32)


def packed(evidence: Floats) -> Array:
    """In a byte each, so that a long memory fits."""
    return np.rint(evidence * _LEVELS).clip(-_LEVELS, _LEVELS).astype(np.int8)


class Pupil:
    def __init__(self, landmarks: int, hidden: int, reach: float, dropout: float, memory: int, rng: Generator) -> None:
        self._reach, self._rng, self._dropout = reach, rng, Dropout(dropout, rng)
        self._local = Layer(landmarks, EVIDENCE, LOCAL, rng, relu=True)
        self._joint = Layer(1, landmarks * LOCAL, hidden, rng, relu=True)
        self._joint_votes = Layer(1, hidden, landmarks * VOTE, rng, relu=False, gain=0.1)
        self._own_votes = Layer(landmarks, LOCAL, VOTE, rng, relu=False, gain=0.1)
        self._evidence = np.zeros((memory, landmarks, EVIDENCE), np.int8)
        self._offsets = np.zeros((memory, landmarks, 2), np.float32)
        self._visible = np.zeros((memory, landmarks), bool)
        self._met = 0

    def remember(self, evidence: Array, offsets: Array, visible: Array) -> None:
        """`packed` evidence, and the way from its candidates to the labels. The oldest is forgotten."""
        slot = self._met % len(self._evidence)
        self._evidence[slot], self._offsets[slot], self._visible[slot] = evidence, offsets, visible
        self._met += 1

    def study(self, rate: float, decay: float) -> float:
        """One step on a batch from memory. Gives its mean miss."""
        chosen = self._rng.integers(min(self._met, len(self._evidence)), size=BATCH)
        hidden = self._local.forward((self._evidence[chosen] * (_INPUT_GAINS / np.float32(_LEVELS))).transpose(1, 0, 2))
        # Without dropout, the joint layer learns to recognise each person, and recites the labels.
        kept = self._dropout.mask((BATCH, len(hidden), LOCAL))
        shared = self._joint.forward(np.multiply(hidden.transpose(1, 0, 2), kept, order="C").reshape(1, BATCH, -1))
        votes = self._joint_votes.forward(shared).reshape(BATCH, -1, VOTE)
        votes = (votes + self._own_votes.forward(hidden).transpose(1, 0, 2)) * _OUTPUT_GAINS
        gradient, miss = _loss_gradient(votes, self._offsets[chosen], self._visible[chosen])

        self._joint_votes.backward(gradient.reshape(1, BATCH, -1))
        self._own_votes.backward(np.ascontiguousarray(gradient.transpose(1, 0, 2)))
        self._joint.backward(self._joint_votes.input_gradient())
        by_hidden, by_joint = self._own_votes.input_gradient(), self._joint.input_gradient().reshape(kept.shape)
        by_joint *= kept
        by_hidden += by_joint.transpose(1, 0, 2)
        self._local.backward(by_hidden)
        for layer, pace in ((self._local, 2), (self._joint, 0.5), (self._joint_votes, 1), (self._own_votes, 1)):
            layer.step(rate * pace, decay)
        return miss

    def voter(self) -> Voter:
        local, joint, own = self._local, self._joint_votes, self._own_votes
        gains = np.tile(_OUTPUT_GAINS, len(own.weights))
        return Voter(
            self._reach,
            quantise(local.weights * _INPUT_GAINS[:, None], local.biases[:, 0]),
            self._joint.quantised(),
            quantise(joint.weights * gains, (joint.biases[:, 0] + own.biases.ravel()) * gains),
            np.ascontiguousarray((own.weights * _OUTPUT_GAINS).transpose(0, 2, 1)),
        )


def _loss_gradient(votes: Floats, offsets: Floats, visible: Array) -> tuple[Floats, float]:
    """Of the distance to the label, of a Laplace fit of that distance, and of the point confidence's cross-entropy."""
    across, down = votes[..., 0] - offsets[..., 0], votes[..., 1] - offsets[..., 1]
    misses = np.sqrt(across * across + down * down + np.float32(0.1))
    surprise = np.minimum(misses * np.exp(-votes[..., 2].clip(-5, 5)), 5)
    doubt = expit(votes[..., 3]) - (visible & (misses < WELL_PLACED))
    usual = misses.mean(0)
    pull = np.sqrt(usual.mean() / usual) / misses  # A lid's pixel matters more than the loosely labelled jaw's.
    gradient = np.stack([across * pull, down * pull, 0.15 * (1 - surprise), 0.8 * doubt], axis=-1)
    return gradient / np.float32(len(votes)), float(misses.mean())
