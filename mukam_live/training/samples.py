"""An endless supply of varied faces from a fixed set of labelled photos."""

from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np
from numpy.random import Generator

from mukam_live.arrays import Array, Image, Pixels, Points
from mukam_live.features.crop import as_pixels, crop_grey
from mukam_live.scheme import Scheme
from mukam_live.shape.similarity import align, invert, transform
from mukam_live.training.augment import backlight, degrade, occlude
from mukam_live.training.expressions import open_mouth, shut_eye

SIDE = 216
FACE = 128
"""The size of a face in its portrait, in pixels."""


class Portrait(NamedTuple):
    """A face cut from its photo, upright and at a standard size."""

    grey: Image
    points: Points


class Sample(NamedTuple):
    pixels: Pixels
    points: Points
    visible: Array


def cut_portrait(grey: Image, points: Points, mean: Points) -> Portrait:
    turn, shift = align(mean * (FACE / np.ptp(mean, axis=0).max()) + (SIDE - 1) / 2, points)
    portrait = np.empty((SIDE, SIDE), np.float32)
    crop_grey(as_pixels(grey), turn, shift, 13 if abs(turn) > 3 else 5 if abs(turn) > 1.5 else 1, portrait)
    return Portrait(np.round(portrait).astype(np.uint8), transform(points, *invert(turn, shift)))


class SampleMaker:
    """Mirrors, warps, relights and covers portraits. Threads may share it."""

    def __init__(self, portraits: Sequence[Portrait], scheme: Scheme, textures: Sequence[Image]) -> None:
        self.portraits, self._mirror, self._textures = portraits, scheme.mirror, textures
        self._eyes = [ring for part in ("right_eye", "left_eye") for ring in _rings(scheme, part)[:1]]
        mean = np.mean([portrait.points for portrait in portraits], axis=0)
        lips = sorted(_rings(scheme, "mouth"), key=lambda ring: np.ptp(mean[list(ring), 1]))
        self._inner_lips = lips[0] if len(lips) > 1 else None

    def make(self, index: int, rng: Generator) -> Sample:
        grey, points = self._act(*self.portraits[index % len(self.portraits)], rng)
        if self._mirror is not None and rng.random() < 0.5:
            grey, points = grey[:, ::-1], points[list(self._mirror)] * (-1, 1) + (SIDE - 1, 0)
        zoom = rng.uniform(0.3, 0.7) if rng.random() < 0.2 else rng.uniform(0.7, 1.05)
        grey, points = _warp(grey, points, zoom, rng)
        visible = np.ones(len(points), bool)
        if rng.random() < 0.25:
            centre = points[rng.integers(len(points))] + rng.normal(0, 0.15 * zoom * FACE, 2)
            texture = self._textures[int(rng.integers(len(self._textures)))]
            grey, opacity = occlude(grey, centre, zoom * FACE, texture, rng)
            x, y = np.clip(np.round(points), 0, len(grey) - 1).astype(int).T
            visible = opacity[y, x] < 0.5
        if rng.random() < 0.8:
            grey = degrade(grey, zoom * FACE, rng)
        if rng.random() < 0.07 and np.median(grey) > 40:
            grey = backlight(grey, points.mean(0), zoom * FACE, rng)
        if rng.random() < 0.05:
            grey, points = _cut_by_edge(grey, points, rng)
        visible &= ((points > -1) & (points < grey.shape[::-1])).all(1)
        return Sample(as_pixels(grey), points, visible)

    def _act(self, grey: Image, points: Points, rng: Generator) -> tuple[Image, Points]:
        if self._eyes and rng.random() < 0.25:
            amount = min(1.0, rng.uniform(0.3, 1.4))
            for ring in self._eyes if rng.random() < 0.75 else [self._eyes[rng.integers(len(self._eyes))]]:
                grey, points = shut_eye(grey, points, ring, amount)
        if self._inner_lips and rng.random() < 0.12:
            grey, points = open_mouth(grey, points, self._inner_lips, rng.uniform(0.05, 0.4))
        return grey, points


def _rings(scheme: Scheme, part: str) -> list[tuple[int, ...]]:
    members = set(scheme.parts.get(part, ()))
    return [contour.points for contour in scheme.contours if contour.closed and members.issuperset(contour.points)]


_KNOTS = 9
_GRID = np.stack(np.meshgrid(*[(np.arange(_KNOTS) + 0.5) / _KNOTS - 0.5] * 2), axis=-1) * SIDE
_DEPTH = np.exp(-((_GRID / (0.36 * FACE, 0.5 * FACE)) ** 2).sum(-1, keepdims=True))


def _warp(grey: Image, points: Points, zoom: float, rng: Generator) -> tuple[Image, Points]:
    """Give the face other proportions, turn it a little as if it were a dome, and shrink it by `zoom`."""
    side = round(SIDE * zoom)
    wobble = cv2.GaussianBlur(rng.normal(0, 0.045 * FACE, _GRID.shape), (0, 0), 1.0)
    moves = wobble + _GRID @ rng.normal(0, 0.03, (2, 2)) + _DEPTH * rng.normal(0, (0.045 * FACE, 0.035 * FACE))
    source = cv2.resize(moves.astype(np.float32), (side, side), interpolation=cv2.INTER_CUBIC)
    steps = (np.arange(side, dtype=np.float32) + 0.5) * (SIDE / side) - 0.5
    source[:, :, 0] += steps
    source[:, :, 1] += steps[:, None]
    if zoom < 0.7:
        grey = np.asarray(cv2.GaussianBlur(grey, (0, 0), 0.35 / zoom), np.uint8)
    warped = cv2.remap(grey, source[:, :, 0], source[:, :, 1], cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
    moved = (points * (side / SIDE)).astype(np.float32)
    for _ in range(8):  # The map runs from the new picture to the old one; labels need its inverse.
        lands = cv2.remap(source, moved[:, :1], moved[:, 1:], cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
        moved += (points - lands[:, 0]) * (side / SIDE)
    return np.asarray(warped, np.uint8), moved.astype(np.float64)


def _cut_by_edge(grey: Image, points: Points, rng: Generator) -> tuple[Image, Points]:
    axis, lost = int(rng.integers(2)), rng.uniform(0, 0.3)
    low, span = points[:, axis].min(), np.ptp(points[:, axis])
    if rng.random() < 0.5:
        first, last = int(np.clip(low + lost * span, 0, len(grey) // 2)), len(grey)
    else:
        first, last = 0, max(int(low + (1 - lost) * span), len(grey) // 2)
    return grey[first:last] if axis else grey[:, first:last], points - first * np.eye(2)[axis]
