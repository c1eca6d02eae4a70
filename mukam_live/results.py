"""What the tracker reports."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from mukam_live.arrays import Array, Points
from mukam_live.scheme import Scheme


@dataclass(frozen=True, eq=False)
class Face:
    """One face in one picture. It is immutable and owns its arrays."""

    id: int
    points: Points
    confidence: float
    """The chance that the fit is on a face."""
    point_confidence: Array
    """For each landmark, the chance that it is visible and well placed."""
    scheme: Scheme = field(repr=False)

    def __post_init__(self) -> None:
        for name in ("points", "point_confidence"):
            owned = np.array(getattr(self, name), np.float64)
            owned.flags.writeable = False
            object.__setattr__(self, name, owned)


@dataclass(frozen=True, eq=False)
class Inspection:
    """How one fit saw a face. Positions are in pixels of the picture."""

    rois: Array
    """(landmarks, 4, 2): each ROI's corners, clockwise from its response map's top left."""
    responses: Array
    """(landmarks, rows, columns): S1's response maps."""
    candidates: Array
    """(landmarks, k, 2): S1's local maxima."""
    likelihoods: Array
    """(landmarks, k): S2's likelihood of each candidate; 0 where a map had fewer than k maxima."""
    stage_seconds: Mapping[str, float]
