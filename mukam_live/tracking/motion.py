"""Measures how a face moved between two frames, in the pictures themselves."""

from typing import NamedTuple

import cv2
import numpy as np

from mukam_live.arrays import Array, Floats, Pixels, Points, aligned_zeros
from mukam_live.compiled import kernel
from mukam_live.features.crop import crop_grey
from mukam_live.shape.similarity import align, invert
from mukam_live.tracking.flow import follow_head, follow_points, halve

SIDE, FACE = 96, 80
"""Of the crop, and of the face in it."""
_CENTRE = (SIDE - 1) / 2 * (1 + 1j)
_COARSE, _THUMBNAIL, _SEARCH = 5, 16, 44
"""The wide search slides a thumbnail over an area, both `_COARSE` times coarser than the crop."""
_LONGEST_GUESS = 0.25
"""Seconds. Velocity says nothing about a longer gap."""


class Motion(NamedTuple):
    """From the last frame to this one, a point z of the picture went to `turn * z + shift + own[point]`."""

    turn: complex
    shift: complex
    own: Array
    head_clarity: float
    """How clear of the noise the head's motion is, from 0 to 1."""
    trusted: bool
    """False if the two pictures could not be matched."""


class MotionMeter:
    """Follows one face. A point of its crop is at `turn * point + shift` in the picture."""

    def __init__(self, mean: Points, pixels: Pixels, points: Points) -> None:
        self._mean = (mean - (mean.min(0) + mean.max(0)) / 2) * (FACE / np.ptp(mean, axis=0).max()) + (SIDE - 1) / 2
        self._before, self._after = ((aligned_zeros(SIDE, SIDE), aligned_zeros(SIDE // 2, SIDE // 2)) for _ in range(2))
        self._points, (self._turn, self._shift) = points, align(self._mean, points)
        self._cut_at = self._guessed_at = self._turn, self._shift
        self.velocity = 0j
        """Pixels a second."""
        _cut(pixels, *self._cut_at, *self._before)

    def thumbnail(self) -> Floats:
        """The face as last seen, tiny."""
        margin = (SIDE - _THUMBNAIL * _COARSE) // 2
        face = self._before[0][margin:-margin, margin:-margin]
        return np.asarray(cv2.resize(face, (_THUMBNAIL, _THUMBNAIL), interpolation=cv2.INTER_AREA), np.float32)

    def measure(self, pixels: Pixels, elapsed: float) -> Motion:
        """From the last `settle`, `elapsed` seconds ago."""
        predicted = self.velocity * elapsed if elapsed < _LONGEST_GUESS else 0j
        motion, surprise = self._follow(pixels, predicted)
        if not motion.trusted or surprise > 4:
            motion, _ = self._follow(pixels, self._search(pixels, predicted / 2))
        return motion

    def settle(self, pixels: Pixels, points: Points, elapsed: float) -> None:
        """Take the face's points in this frame, and keep its crop for the next."""
        centre = self._turn * _CENTRE + self._shift
        self._points, (self._turn, self._shift) = points, align(self._mean, points)
        self.velocity = (self._turn * _CENTRE + self._shift - centre) / elapsed
        self._before, self._after = self._after, self._before
        turn, shift = self._cut_at = self._guessed_at
        if abs((turn - self._turn) * _CENTRE + shift - self._shift) > 2 * abs(turn):
            self._cut_at = self._turn, self._shift
            _cut(pixels, *self._cut_at, *self._before)

    def _follow(self, pixels: Pixels, travel: complex) -> tuple[Motion, float]:
        self._guessed_at = self._turn, self._shift + travel
        _cut(pixels, *self._guessed_at, *self._after)
        *motion, surprise = _compare(
            *self._before, *self._after, self._points, *self._cut_at, *self._guessed_at, travel
        )
        return Motion._make(motion), surprise

    def _search(self, pixels: Pixels, travel: complex) -> complex:
        """The travel, within most of a face's width of this one, at which the last crop matches best."""
        turn, shift = self._cut_at
        area, middle = np.empty((_SEARCH, _SEARCH), np.float32), (_SEARCH - 1) / 2 * (1 + 1j)
        crop_grey(pixels, _COARSE * turn, shift + travel + turn * (_CENTRE - _COARSE * middle), 5, area)
        best = cv2.minMaxLoc(cv2.matchTemplate(area, self.thumbnail(), cv2.TM_CCOEFF_NORMED))[3]
        return travel + _COARSE * turn * (complex(*best) - (_SEARCH - _THUMBNAIL) / 2 * (1 + 1j))


@kernel
def _cut(pixels: Pixels, turn: complex, shift: complex, crop: Floats, half: Floats) -> None:
    crop_grey(pixels, turn, shift, 1, crop)
    halve(crop, half)


@kernel
def _compare(
    before: Floats,
    half_before: Floats,
    after: Floats,
    half_after: Floats,
    points: Points,
    old_turn: complex,
    old_shift: complex,
    turn: complex,
    guess: complex,
    travel: complex,
) -> tuple[complex, complex, Array, float, bool, float]:
    """A `Motion`'s fields, then how far the guess was off, in pixels of the crop.

    `before` was cut at (`old_turn`, `old_shift`), and `after` at (`turn`, `guess`), which assumes `travel`.
    """
    back_turn, back_shift = invert(old_turn, old_shift)
    places, half_places = np.empty(len(points), np.complex128), np.empty((len(points) + 1) // 2, np.complex128)
    corner = 0.5 + 0.5j  # Where the half crop's first pixel lies in the crop.
    for i in range(len(points)):
        places[i] = back_turn * complex(points[i, 0], points[i, 1]) + back_shift
        half_places[i // 2] = (places[i] - corner) * 0.5
    into_turn, into_shift = invert(turn, guess - travel)
    first_turn, first_shift = into_turn * old_turn, into_turn * old_shift + into_shift
    half_shift = (first_turn * corner + first_shift - corner) * 0.5
    flow_turn, half_shift, _, _ = follow_head(half_before, half_after, half_places, first_turn, half_shift, 3)
    flow_shift = 2 * half_shift + corner - flow_turn * corner
    flow_turn, flow_shift, noise, misfit = follow_head(before, after, places, flow_turn, flow_shift, 2)
    own = follow_points(before, after, places, flow_turn, flow_shift, noise)
    for i in range(len(own)):
        own[i] *= turn

    head_turn = turn * flow_turn * back_turn
    head_shift = turn * (flow_turn * back_shift + flow_shift) + guess
    surprise = abs((flow_turn - first_turn) * _CENTRE + flow_shift - first_shift)
    if not (misfit < 1.5 and abs(head_turn - 1) < 0.4 and surprise < FACE / 4):
        own[:] = 0
        return 1 + 0j, travel, own, 1.0, False, surprise
    centre, size = turn * _CENTRE + guess - travel, abs(turn)
    moved = (abs((head_turn - 1) * centre + head_shift) / size) ** 2 + (abs(head_turn - 1) * FACE / 3) ** 2
    clarity = min(max(moved / (0.015 * misfit + 1e-6) - 1, 0.0), 1.0)
    return head_turn, head_shift, own, clarity, True, surprise
