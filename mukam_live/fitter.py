"""All that a tracker knows of a landmark method."""

from typing import NamedTuple, Protocol

from mukam_live.arrays import Array, Pixels, Points
from mukam_live.results import Inspection


class Fit(NamedTuple):
    parameters: Array
    """The point distribution model's parameters, in the picture."""
    points: Points
    point_confidence: Array
    confidence: float
    """The chance that the points are on a face."""


class Fitter(Protocol):
    """A fitter owns scratch memory, so each thread needs its own. Its weights are immutable and shared."""

    def fit(self, pixels: Pixels, start: Points) -> Fit:
        """Fit from a rough start: the mean shape in a finder's box."""

    def refit(self, pixels: Pixels, start: Points) -> Fit:
        """Fit from a warm start: the last frame's shape, moved to where the face now seems to be."""

    def inspect(self, pixels: Pixels, start: Points) -> Inspection:
        """What `refit` sees, and how long its stages take."""
