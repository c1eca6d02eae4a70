"""Learns the wide and fine voters on fresh samples, from the starts that their own fits leave."""

import logging
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.random import Generator
from tqdm import trange

from mukam_live.arrays import Array
from mukam_live.mukam.appearance import DESCRIBED, PLACE_UNIT, Appearance
from mukam_live.mukam.correction import Correction, corrected
from mukam_live.mukam.passes import Pass
from mukam_live.mukam.view import CENTRE
from mukam_live.mukam.voter import Ballot, Voter
from mukam_live.shape.pdm import ShapeModel
from mukam_live.training.mukam.pupil import BATCH, Pupil, packed
from mukam_live.training.mukam.starts import rough_start, unsettled
from mukam_live.training.network import learning_rate
from mukam_live.training.samples import SampleMaker
from mukam_live.training.workers import each

log = logging.getLogger(__name__)

ROUNDS = 24
WIDE_REPEATS, FINE_REPEATS = 14, 36
"""Examples studied for each new sample."""
_MEMORY_BYTES = 2**30
_CHUNK = 50
_LOST = 9.0
"""In pixels of the view: a start so far off is not the fine voter's business."""


class Lesson(NamedTuple):
    fine: bool
    evidence: Array
    offsets: Array
    visible: Array


def learn_voters(
    model: ShapeModel,
    corrections: Sequence[Correction],
    appearance: Appearance,
    maker: SampleMaker,
    samples: int,
    rng: Generator,
) -> tuple[Voter, Voter]:
    landmarks, chunks = len(model.mean), max(1, samples // (ROUNDS * _CHUNK))
    memory = min(samples, _MEMORY_BYTES // (110 * landmarks))
    wide, fine = Pupil(landmarks, 256, 8.0, 0.15, memory // 2, rng), Pupil(landmarks, 384, 2.5, 0.33, memory, rng)

    def lessons(_: int, rng: Generator) -> list[Lesson]:
        rehearsal = _Rehearsal(model, corrections, appearance, voters)
        return [lesson for _ in range(_CHUNK) for lesson in rehearsal.fit(maker, rng)]

    for done in (progress := trange(ROUNDS, desc="S2's votes", disable=None)):
        voters = wide.voter(), fine.voter()
        for chunk in each(None, lessons, chunks * (3 if done == 0 else 1), rng):
            for lesson in chunk:
                (fine if lesson.fine else wide).remember(*lesson[1:])
        for pupil, repeats in ((wide, WIDE_REPEATS), (fine, FINE_REPEATS)):
            shares = np.linspace(done, done + 1, -(-chunks * _CHUNK * repeats // BATCH), endpoint=False) / ROUNDS
            miss = np.mean([pupil.study(learning_rate(1.8e-3, share), 0.25) for share in shares])
            log.debug("round %d: mean miss %.3f", done, miss)
        progress.set_postfix(miss=f"{miss:.2f}")
    return wide.voter(), fine.voter()


class _Rehearsal:
    """Fits samples as the tracker would, and notes what each pass should have answered."""

    def __init__(
        self, model: ShapeModel, corrections: Sequence[Correction], appearance: Appearance, voters: Sequence[Voter]
    ) -> None:
        self._model, self._corrections, self._stages = model, corrections, Pass(model, appearance)
        self._wide, self._fine = (Ballot(voter, model.mean) for voter in voters)

    def fit(self, maker: SampleMaker, rng: Generator) -> list[Lesson]:
        model, stages, lessons = self._model, self._stages, []
        pixels, truth, visible = maker.make(int(rng.integers(len(maker.portraits))), rng)

        def attempt(ballot: Ballot, start: Array) -> Array:
            fitted, evidence = stages.run(ballot, pixels, start), stages.s2.evidence
            places = CENTRE + model.mean + PLACE_UNIT * evidence[:, DESCRIBED : DESCRIBED + 2]
            offsets = stages.view.inside(truth) - places
            if ballot is self._wide or np.hypot(*offsets.T).mean() < _LOST or rng.random() < 0.2:
                lessons.append(Lesson(ballot is self._fine, packed(evidence), offsets, visible))
            return fitted

        parameters = rough_start(model, truth, rng)
        if rng.random() < 0.75:
            for correction in self._corrections:
                parameters = corrected(correction, stages.view, pixels, parameters)
        else:  # Wide passes must manage without corrections too.
            parameters = attempt(self._wide, attempt(self._wide, parameters))
        parameters = attempt(self._wide, parameters)
        for most in (1.0, 1.8):
            parameters = attempt(self._fine, unsettled(model, parameters, rng, rng.uniform(0.2, most)))
        return lessons
