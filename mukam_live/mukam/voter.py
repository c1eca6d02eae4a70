"""S2's votes. Each landmark reads its own evidence, and all of them then vote jointly on where each one is."""

from typing import Annotated, NamedTuple

import numpy as np

from mukam_live import simd
from mukam_live.arrays import Array, Floats, Points, aligned_zeros
from mukam_live.compiled import kernel
from mukam_live.features.dense import BLOCK, Dense, apply_dense
from mukam_live.mukam.appearance import DESCRIBED, EVIDENCE, PLACE_UNIT
from mukam_live.mukam.view import CENTRE

LOCAL = BLOCK
"""Hidden units for each landmark."""
VOTE = 4
"""Offset from the candidate (x, y), log of the expected miss, and log odds of being visible and well placed."""
TRUST = 3.0
"""Scales the votes' precisions against the shape prior. They already hold some of that prior, being joint."""


class Voter(NamedTuple):
    reach: float
    """How far from the start S1 looks: see `s1.favour_near`."""
    local: Dense
    joint: Dense
    joint_votes: Dense
    own_votes: Annotated[Floats, "points 4 32"]
    """The part of a landmark's vote that comes straight from its own hidden units."""

    def check(self) -> None:
        landmarks, hidden = len(self.own_votes), self.joint.biases.size
        self.local.expect(landmarks, EVIDENCE, LOCAL)
        self.joint.expect(1, landmarks * LOCAL, hidden)
        self.joint_votes.expect(1, hidden, landmarks * VOTE)
        if self.reach <= 0:
            raise ValueError("a voter's reach must be above 0")


class Ballot:
    """A voter, with its scratch memory. `targets` are in the view."""

    def __init__(self, voter: Voter, mean: Points) -> None:
        self.voter, self._mean = voter, mean
        self.hidden = aligned_zeros(len(mean), LOCAL)
        self.targets = np.zeros_like(mean)
        self.weights, self.point_confidence = np.zeros((2, len(mean)))

    def vote(self, evidence: Floats) -> None:
        votes = _votes(*self.voter[1:], evidence, self.hidden)
        _tally(votes, evidence, self._mean, self.targets, self.weights, self.point_confidence)


@kernel
def _votes(local: Dense, joint: Dense, joint_votes: Dense, own: Floats, evidence: Floats, hidden: Floats) -> Floats:
    shared = np.empty((1, joint.biases.size), np.float32)
    votes = np.empty((1, joint_votes.biases.size), np.float32)
    groups = np.arange(len(own))
    apply_dense(local, groups, evidence, hidden, 0.0)
    apply_dense(joint, groups[:1], hidden.reshape(1, hidden.size), shared, 0.0)
    apply_dense(joint_votes, groups[:1], shared, votes, -np.inf)
    for i in range(len(own)):
        for k in range(VOTE):
            at = (i * VOTE + k) * LOCAL
            products = simd.load(own, at) * simd.load(hidden, i * LOCAL)
            products += simd.load(own, at + simd.LANES) * simd.load(hidden, i * LOCAL + simd.LANES)
            votes[0, i * VOTE + k] += simd.total(products)
    return votes


@kernel
def _tally(votes: Floats, evidence: Floats, mean: Points, targets: Points, weights: Array, chances: Array) -> None:
    for i in range(len(mean)):
        at = i * VOTE
        for axis in range(2):
            targets[i, axis] = CENTRE + mean[i, axis] + PLACE_UNIT * evidence[i, DESCRIBED + axis] + votes[0, at + axis]
        # A landmark that expects to miss, such as a hidden one, leaves its place to the shape model.
        weights[i] = TRUST * np.exp(-2 * min(max(votes[0, at + 2], -1.0), 3.0))
        chances[i] = 1 / (1 + np.exp(-min(max(votes[0, at + 3], -30.0), 30.0)))
