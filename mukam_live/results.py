"""What the tracker reports."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from mukam_live.arrays import Array, Points
from mukam_live.scheme import Scheme

EventKind = Literal[
    "blink", "long_blink", "wink_left", "wink_right", "mouth_open", "mouth_close", "smile", "brow_raise", "nod", "shake"
]
Vector = tuple[float, float, float]
Projection = tuple[complex, complex, complex, complex]
"""A point (x, y, z) of the head lies at `x·a + y·b + z·c + origin` in the picture, as x + iy."""


class Pose(NamedTuple):
    """Degrees, then mm from the camera to midway between the outer eye corners.

    The camera's axes are x right and y down in the unmirrored picture, and z away from it. With all angles zero, the
    head has the same axes.
    """

    yaw: float
    """Positive to the person's own right."""
    pitch: float
    """Positive up."""
    roll: float
    """Positive toward the person's own left shoulder."""
    x: float
    y: float
    z: float
    projection: Projection

    @property
    def rotation(self) -> Array:
        """Ry(yaw) · Rx(−pitch) · Rz(roll), which is opentrack's order. It turns the head's axes into the camera's."""
        a, b, c = math.radians(self.yaw), math.radians(-self.pitch), math.radians(self.roll)
        sa, ca, sb, cb, sc, cc = math.sin(a), math.cos(a), math.sin(b), math.cos(b), math.sin(c), math.cos(c)
        across = (ca * cc + sa * sb * sc, sa * sb * cc - ca * sc, sa * cb)
        away = (ca * sb * sc - sa * cc, sa * sc + ca * sb * cc, ca * cb)
        return np.array([across, (cb * sc, cb * cc, -sb), away])

    @property
    def xyz_radians(self) -> Vector:
        """The same rotation as Rx · Ry · Rz, which is how OpenFace and FaceOSC give it."""
        (xx, xy, xz), (_, _, yz), (_, _, zz) = self.rotation.tolist()
        return math.atan2(-yz, zz), math.atan2(xz, math.hypot(yz, zz)), math.atan2(-xy, xx)

    @property
    def scale(self) -> float:
        """Pixels for a millimetre of the head."""
        return math.sqrt(sum(abs(axis) ** 2 for axis in self.projection[:3]) / 2)

    def project(self, head_points: ArrayLike) -> Points:
        """Where points (..., 3) that are fixed to the head, in mm, lie in the picture."""
        places = np.asarray(head_points, np.float64) @ self.projection[:3] + self.projection[3]
        return np.stack([places.real, places.imag], -1)


class Measures(NamedTuple):
    left_eye: float
    right_eye: float
    mouth_open: float
    smile: float
    brow_raise: float


class Expression(NamedTuple):
    """Each from 0 to 1, against the person's own neutral face. An open eye is 1."""

    left_eye: float
    right_eye: float
    mouth_open: float
    smile: float
    brow_raise: float
    ratios: Measures
    """The lengths behind them, uncalibrated: seen from the front, over the distance between the outer eye corners."""


class Event(NamedTuple):
    kind: EventKind
    seconds: float
    """The time of the frame that reports it."""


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
    pose: Pose | None = None
    expression: Expression | None = None
    events: tuple[Event, ...] | None = None
    """This frame's. Like `pose` and `expression`, None if the scheme cannot give them."""

    def __post_init__(self) -> None:
        fields = self.__dict__
        for name in ("points", "point_confidence"):
            fields[name] = owned = np.array(fields[name], np.float64)
            owned.setflags(write=False)


@dataclass(frozen=True, eq=False)
class Inspection:
    """How one fit saw a face. Positions are in pixels of the picture."""

    rois: Array
    """(landmarks, 4, 2): each ROI's corners, clockwise from its response map's top left."""
    responses: Array
    """(landmarks, rows, columns): the response maps, which in MuKAM are S1's."""
    candidates: Array
    """(landmarks, k, 2): their local maxima."""
    likelihoods: Array
    """(landmarks, k): each candidate's likelihood, in MuKAM from S2; 0 where a map had fewer than k maxima."""
    stage_seconds: Mapping[str, float]
