"""Where a face is."""

from collections.abc import Iterable
from typing import NamedTuple


class Detection(NamedTuple):
    centre: complex
    """The centroid of the face's 68 landmarks, x + iy, in pixels."""
    turn: complex
    """Its length is the width of the mean shape once aligned to the face, in pixels. Its angle is the roll."""
    score: float
    """Ranks detections: about -2 for a doubtful one, and over 5 for a plain face. It is not calibrated."""


def merge(detections: Iterable[Detection]) -> list[Detection]:
    """Best first, without those that lie on a better one."""
    kept: list[Detection] = []
    for new in sorted(detections, key=lambda detection: -detection.score):
        if all(abs(new.centre - old.centre) > 0.45 * max(abs(new.turn), abs(old.turn)) for old in kept):
            kept.append(new)
    return kept
