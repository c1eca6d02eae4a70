"""Spends a search's time: which tiles to scan, and how many of their proposals to judge."""

import math
from collections.abc import Iterable
from typing import NamedTuple

from mukam_live.arrays import Pixels
from mukam_live.finder.detection import Detection, merge
from mukam_live.finder.network import Network
from mukam_live.finder.stages import examine, propose, scan
from mukam_live.finder.tiles import Tile, plan_tiles

LARGE_FACE = 80
"""Pixels wide."""
STEPS_FOR_LARGE, STEPS_FOR_SMALL = 4, 14


class FinderWeights(NamedTuple):
    proposer: Network
    judge: Network


class Effort(NamedTuple):
    least_proposal: float
    patience: float
    """A tile is left after this many rejected proposals for each window along its side."""
    least_scores: tuple[float, ...]
    """To go on after each of the judge's looks. Each look starts from where the last one put the face."""


_PROPOSER_SAY = 0.6
THOROUGH = Effort(-2.2, 0.5, (-5.5, -4.0, -3.0, -2.2))
QUICK = Effort(-0.6, 0.12, (-3.5, -2.7, -2.2, -1.8))


class Finder:
    """It keeps nothing between calls, so threads may share it."""

    def __init__(self, weights: FinderWeights) -> None:
        self._proposer = weights.proposer, weights.proposer.side
        self._judge = weights.judge, weights.judge.side
        self._spacing = weights.proposer.stride / weights.proposer.face_width

    def search(self, pixels: Pixels, effort: Effort = THOROUGH) -> list[Detection]:
        """Every face from 40 pixels wide, best first."""
        return self._search(pixels, self._tiles(pixels), effort)

    def search_part(self, pixels: Pixels, step: int) -> list[Detection]:
        """A share of a continuing search. Any 4 steps in a row cover faces from 80 pixels wide, and any 14 all."""
        tiles = self._tiles(pixels)
        small = sum(tile.face_width < LARGE_FACE for tile in tiles)
        share = (
            tiles[step % STEPS_FOR_SMALL : small : STEPS_FOR_SMALL]
            + tiles[small + step % STEPS_FOR_LARGE :: STEPS_FOR_LARGE]
        )
        return self._search(pixels, share, QUICK)

    def _tiles(self, pixels: Pixels) -> tuple[Tile, ...]:
        return plan_tiles(pixels.shape[0], pixels.shape[1], self._spacing)

    def _search(self, pixels: Pixels, tiles: Iterable[Tile], effort: Effort) -> list[Detection]:
        faces = []
        for tile in tiles:
            patience = effort.patience * math.sqrt(tile.rows * tile.columns)
            proposals = propose(scan(*self._proposer, pixels, tile), tile, effort.least_proposal)
            for proposal in sorted(proposals, key=lambda proposal: -proposal.score):
                if face := self._confirm(pixels, proposal, effort):
                    faces.append(face)
                elif (patience := patience - 1) <= 0:
                    break
        return merge(faces)

    def _confirm(self, pixels: Pixels, proposal: Detection, effort: Effort) -> Detection | None:
        looks, total = [proposal], 0.0
        for count, least in enumerate(effort.least_scores, 1):
            looks.append(examine(*self._judge, pixels, looks[-1].centre, looks[-1].turn, count % 2 == 0))
            total += looks[-1].score
            score = total / count + _PROPOSER_SAY * proposal.score
            if not score > least:
                return None
        plain, mirrored = looks[-2:]
        return Detection((plain.centre + mirrored.centre) / 2, (plain.turn + mirrored.turn) / 2, score)
