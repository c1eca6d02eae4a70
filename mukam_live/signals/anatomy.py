"""What the signals need to know of a landmark scheme: which points are which, and a 3D head."""

import json
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from mukam_live.arrays import Array
from mukam_live.scheme import IBUG68, IMM58, Scheme

Indices = tuple[int, ...]
Pair = tuple[int, int]
"""The person's left, then right."""

EYE_SPAN = 90.0
"""Millimetres between an average adult's outer eye corners. It sets the head's size, and so every position."""


class Head(NamedTuple):
    points: Array
    """(points, 3) in mm, in the axes of `Pose`."""
    pitch_parallax: float
    """Labels slide over the skin as a head nods, so they show only this share of the parallax that depth implies."""


@dataclass(frozen=True)
class Anatomy:
    scheme: Scheme
    steady: Indices
    """Points that no expression moves. Only they decide the pose."""
    outer_corners: Pair
    inner_corners: Pair
    upper_lids: tuple[Indices, Indices]
    lower_lids: tuple[Indices, Indices]
    brows: Indices
    mouth_corners: Pair
    upper_lip: Indices
    lower_lip: Indices
    neutral: tuple[float, float, float, float, float]
    """The ratios of an average face at rest, in the order of `Measures`."""

    @property
    def head_file(self) -> Path:
        return Path(__file__).with_name("heads") / f"{self.scheme.name}.json"

    @cached_property
    def head(self) -> Head:
        stored = json.loads(self.head_file.read_bytes())
        return Head(np.array(stored["points"]), stored["pitch_parallax"])

    @cached_property
    def solver(self) -> Array:
        return self.solver_for(self.head.points)

    def solver_for(self, head: Array) -> Array:
        """(points, 4): the least-squares map from landmarks to a `Projection`. Only the steady rows are not zero."""
        # The jaw gets a width of its own, since its outline does not narrow as the head turns.
        jaw_width = head[:, 0] * np.isin(np.arange(len(head)), self.scheme.parts["jaw"])
        design = np.column_stack([head, np.ones(len(head)), jaw_width])
        solver = np.zeros((len(head), 4))
        solver[list(self.steady)] = np.linalg.pinv(design[list(self.steady)])[:4].T
        return solver

    @cached_property
    def gauges(self) -> Array:
        """(measures, points, 2). A measure's length is its gauge times the points as seen from the front."""
        gauges = np.zeros((5, self.scheme.size, 2))
        corners = self.outer_corners + self.inner_corners
        spans = [
            (0, 1, self.upper_lids[0], self.lower_lids[0]),
            (1, 1, self.upper_lids[1], self.lower_lids[1]),
            (2, 1, self.upper_lip, self.lower_lip),
            (3, 0, self.mouth_corners[1:], self.mouth_corners[:1]),
            (4, 1, self.brows, corners),
        ]
        for measure, axis, start, end in spans:
            gauges[measure, start, axis] -= 1 / len(start)
            gauges[measure, end, axis] += 1 / len(end)
        return gauges


ANATOMIES = (
    Anatomy(
        IBUG68,
        steady=(0, 1, 15, 16, *range(27, 36), 36, 39, 42, 45),
        outer_corners=(45, 36),
        inner_corners=(42, 39),
        upper_lids=((43, 44), (37, 38)),
        lower_lids=((46, 47), (40, 41)),
        brows=(18, 19, 20, 23, 24, 25),
        mouth_corners=(54, 48),
        upper_lip=(61, 62, 63),
        lower_lip=(65, 66, 67),
        neutral=(0.1, 0.1, 0.012, 0.59, 0.25),
    ),
    Anatomy(
        IMM58,
        steady=(0, 1, 11, 12, 13, 17, 21, 25, 47, 48, 51, 52, 53, 56, 57),
        outer_corners=(13, 21),
        inner_corners=(17, 25),
        upper_lids=((14, 15, 16), (22, 23, 24)),
        lower_lids=((18, 19, 20), (26, 27, 28)),
        brows=(30, 31, 32, 35, 36, 37),
        mouth_corners=(43, 39),
        upper_lip=(41,),
        lower_lip=(45,),
        neutral=(0.097, 0.097, 0.165, 0.58, 0.24),
    ),
)


@lru_cache(maxsize=8)
def anatomy_of(scheme: Scheme) -> Anatomy | None:
    """A built-in scheme counts under any name."""
    return next((known for known in ANATOMIES if replace(scheme, name=known.scheme.name) == known.scheme), None)
