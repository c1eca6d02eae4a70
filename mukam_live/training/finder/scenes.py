"""Endless small pictures to learn from: some with a face in a known place, some with things that are not faces."""

import cmath
from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np
from numpy.random import Generator

from mukam_live.arrays import Array, Image, Pixels, Points
from mukam_live.features.crop import as_pixels
from mukam_live.shape.similarity import align
from mukam_live.training.augment import degrade, occlude

_KEPT_WIDTH = 88
_CLUTTER = (256, 192)
_KNOTS = 16
_GRID = np.add.outer(*(unit * ((np.arange(_KNOTS) + 0.5) / _KNOTS - 0.5) for unit in (1j, 1)))


class Head(NamedTuple):
    """A labelled face with its surroundings, scaled down."""

    grey: Image
    centre: complex
    turn: complex
    shape: Array
    """Its points, as complex numbers, with `centre` and `turn` taken out."""


class Scene(NamedTuple):
    pixels: Pixels
    centre: complex = 0j
    turn: complex = 0j
    """Of its face; 0 if it has none."""


def cut_head(grey: Image, points: Points, mean: Points) -> Head:
    """`mean` is one unit wide, with its centroid on the origin."""
    turn, centre = align(mean, points)
    shape = (points @ np.array([1, 1j]) - centre) / turn
    left, top = (max(0, int(middle - 2 * abs(turn))) for middle in (centre.real, centre.imag))
    grey = grey[top : int(centre.imag + 2 * abs(turn)), left : int(centre.real + 2 * abs(turn))]
    zoom = min(1.0, _KEPT_WIDTH / abs(turn))
    small = np.asarray(cv2.resize(grey, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA), np.uint8)
    return Head(small, (centre - complex(left, top) + 0.5 + 0.5j) * zoom - 0.5 - 0.5j, turn * zoom, shape)


class SceneMaker:
    def __init__(self, heads: Sequence[Head], mean: Points, rooms: Sequence[Image], rng: Generator) -> None:
        self._heads, self._mean, self._rooms, self._rng = heads, mean, rooms, rng
        # Turned and tilted heads are rare in photos, and far from the mean shape.
        rarity = np.array([min(abs(head.shape - mean @ np.array([1, 1j])).mean(), 0.1) for head in heads]) + 0.01
        self._shares = np.cumsum(rarity) / rarity.sum()

    def face(self) -> Scene:
        rng = self._rng
        width = float(np.exp(rng.uniform(np.log(36), np.log(84))))
        roll = rng.uniform(-0.66, 0.66) if rng.random() < 0.5 else rng.normal(0, 0.15)
        grey, centre, turn = self._pose(self._head(), cmath.rect(width, roll), round(2.5 * width))
        if rng.random() < 0.25:
            spot = centre + turn * complex(*rng.normal((0, 0.15), 0.3))
            grey = self._cover(grey, spot, width)
        if rng.random() < 0.2:
            grey, centre = _cut_by_edge(grey, centre, width, rng)
        if rng.random() < 0.5:
            grey, centre, turn = grey[:, ::-1], grey.shape[1] - 1 - centre.conjugate(), turn.conjugate()
        return Scene(self._film(grey, width), centre, turn)

    def clutter(self) -> Scene:
        """A room, people upside down (photos may hold unlabelled faces), or a close-up of a face and what is below."""
        rng, kind = self._rng, self._rng.random()
        if kind < 0.6:
            grey = self._room(_CLUTTER)
            if rng.random() < 0.3:
                grey = self._cover(grey, complex(*rng.uniform(0, _CLUTTER)), rng.uniform(50, 150))
            return Scene(self._film(grey, 60))
        head, upright = self._head(), kind > 0.8
        turn = (
            cmath.rect(rng.uniform(130, 260), rng.normal(0, 0.2))
            if upright
            else -cmath.rect(rng.uniform(70, 220), rng.uniform(-1, 1))
        )
        centre = complex(*_CLUTTER) / 2 - turn * complex(*rng.normal((0, 0.4), 0.3))
        step = head.turn / turn
        grey = self._film(_view(head.grey, step, head.centre - step * centre, _CLUTTER, cv2.BORDER_REPLICATE), 60)
        return Scene(grey, centre, turn) if upright else Scene(grey)

    def _head(self) -> Head:
        return self._heads[int(np.searchsorted(self._shares[:-1], self._rng.random()))]

    def _any_room(self) -> Image:
        return self._rooms[int(self._rng.integers(len(self._rooms)))]

    def _room(self, size: tuple[int, int]) -> Image:
        rng = self._rng
        room = self._any_room()
        roll = rng.normal(0, 0.05) + rng.integers(4) * np.pi / 2 if rng.random() < 0.6 else rng.uniform(0, 2 * np.pi)
        step = cmath.rect(np.exp(rng.uniform(-1.5, 0.6)), roll)
        middle = complex(*rng.uniform(0.15, 0.85, 2) * room.shape[::-1])
        grey = _view(room, step, middle - step * complex(*size) / 2, size, cv2.BORDER_REFLECT)
        if rng.random() < 0.5:  # Photos of rooms are mostly pale.
            grey = np.asarray(cv2.equalizeHist(grey if rng.random() < 0.6 else 255 - grey), np.uint8)
        return np.ascontiguousarray(grey[:, :: rng.choice((-1, 1))])

    def _pose(self, head: Head, turn: complex, side: int) -> tuple[Image, complex, complex]:
        """Stretch the head, turn it as if it were a dome, shade it, and set it in a room."""
        rng = self._rng
        stretch, bulge = complex(*rng.normal(0, 0.04, 2)), complex(*rng.normal(0, (0.07, 0.06)).clip(-0.14, 0.14))

        def moves(places: Array) -> Array:
            return stretch * places.conj() + bulge * np.exp(-((places.real / 0.4) ** 2) - (places.imag / 0.55) ** 2)

        def spread(knots: Array) -> Array:
            return cv2.resize(knots.astype(np.float32), (side, side))

        places = _GRID * (side / turn)
        source = head.centre + head.turn * (places + moves(places))
        x, y = spread(source.real), spread(source.imag)
        grey = cv2.remap(head.grey, x, y, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE).astype(np.float32)
        outward = np.hypot(places.real / 0.6, (places.imag + 0.15) / 0.8)
        if rng.random() < 0.35:
            grey += spread(np.clip(6 * (outward - 1), 0, 1)) * (self._room((side, side)) - grey)
        if rng.random() < 0.6:
            grey *= spread(_shade(places, outward, rng))
        shape = head.shape
        for _ in range(4):  # The map runs from the new picture to the old one; labels need its inverse.
            shape = head.shape - moves(shape)
        points = turn * shape + (side - 1) / 2 * (1 + 1j)
        turn, centre = align(self._mean, np.column_stack([points.real, points.imag]))
        return np.clip(grey, 0, 255).astype(np.uint8), centre, turn

    def _cover(self, grey: Image, spot: complex, width: float) -> Image:
        return occlude(grey, np.array([spot.real, spot.imag]), width, self._any_room(), self._rng)[0]

    def _film(self, grey: Image, width: float) -> Pixels:
        if self._rng.random() < 0.8:
            grey = degrade(grey, width * self._rng.uniform(1, 2.5), self._rng)
        return as_pixels(grey)


def _shade(places: Array, outward: Array, rng: Generator) -> Array:
    """Gains that stand in for what photos lack: dark or backlit faces, beards, dark glasses and shaded brows."""
    gain = np.ones(places.shape)
    for chance, darkest, inside in (
        (0.5, 0.2, 5 * (1.1 - outward)),
        (0.2, 0.25, np.minimum(8 * (places.imag - 0.05), 5 * (1.05 - outward))),
        (0.15, 0.1, 3 * (1.15 - np.hypot((abs(places.real) - 0.22) / 0.22, (places.imag + 0.22) / 0.15))),
        (0.15, 0.25, 8 * (rng.uniform(-0.35, -0.05) - places.imag)),
    ):
        if rng.random() < chance:
            gain *= 1 - rng.uniform(0.2, 1 - darkest) * np.clip(inside, 0, 1)
    return gain


def _view(grey: Image, step: complex, corner: complex, size: tuple[int, int], border: int) -> Image:
    matrix = np.array([[step.real, -step.imag, corner.real], [step.imag, step.real, corner.imag]])
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    return np.asarray(cv2.warpAffine(grey, matrix, size, flags=flags, borderMode=border), np.uint8)


def _cut_by_edge(grey: Image, centre: complex, width: float, rng: Generator) -> tuple[Image, complex]:
    axis, kept = int(rng.integers(2)), width * rng.uniform(0.12, 0.6)
    middle = centre.imag if axis else centre.real
    first, last = (max(0, round(middle - kept)), len(grey)) if rng.random() < 0.5 else (0, round(middle + kept))
    return (grey[first:last], centre - 1j * first) if axis else (grey[:, first:last], centre - first)
