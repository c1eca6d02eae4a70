"""Shuts eyes and opens mouths in upright training faces, labels too: few photos hold either."""

import cv2
import numpy as np

from mukam_live.arrays import Array, Image, Points


def shut_eye(grey: Image, points: Points, ring: tuple[int, ...], amount: float) -> tuple[Image, Points]:
    """Pull the upper lid of the eye outlined by `ring` down by `amount` of its gap, from 0 to 1."""
    upper, lower = _edges(points[list(ring)], grey.shape[1])
    width, gap = np.ptp(points[list(ring), 0]), lower - upper
    before = np.array(
        [upper - 0.3 * width - 1, upper - 0.08 * width - 0.5, upper - 0.5, lower + 0.5, lower + 0.25 * width + 1]
    )
    # The lashes come down whole, and the skin above them stretches into a lid.
    after = before + np.array([0, 0.9, 0.9, -0.1, 0])[:, None] * amount * gap
    return _stretch_columns(grey, points, before, after)


def open_mouth(grey: Image, points: Points, ring: tuple[int, ...], amount: float) -> tuple[Image, Points]:
    """Drop the lower lip and the chin by `amount` of the width of the inner lips, which `ring` outlines."""
    lips = points[list(ring)]
    upper, lower = _edges(lips, grey.shape[1])
    width = np.ptp(lips[:, 0])
    aside = abs(np.arange(grey.shape[1]) - (lips[:, 0].min() + width / 2)) / (width / 2)
    drop = amount * width * np.exp(-((aside / 2.2) ** 2))
    # Toward the corners, skin stretches rather than the gap between the lips.
    slack = 0.5 * width * np.clip(aside - 0.3, 0, 1) ** 2 + 0.2
    before = np.array([upper - slack, lower + slack])
    grey, points = _stretch_columns(grey, points, before, np.array([before[0], before[1] + drop]))
    # What opens up is dark, below whatever showed before.
    top, bottom = _edges(points[list(ring)], grey.shape[1])
    rows = np.arange(len(grey))[:, None]
    depth = np.minimum(rows - (top + 0.6 * (lower - upper)), bottom - rows)
    return (grey * (1 - 0.75 * np.clip(depth / 2, 0, 1))).astype(np.uint8), points


def _edges(ring: Points, columns: int) -> tuple[Array, Array]:
    """The top and the bottom of a closed outline in each column of the picture."""
    ring = np.roll(ring, -ring[:, 0].argmin(), axis=0)
    turn = ring[:, 0].argmax()
    sides = ring[: turn + 1], np.vstack([ring[turn:], ring[:1]])
    heights = [np.interp(np.arange(columns), *side[side[:, 0].argsort()].T) for side in sides]
    return np.minimum(*heights), np.maximum(*heights)


def _stretch_columns(grey: Image, points: Points, before: Array, after: Array) -> tuple[Image, Points]:
    """Warp each column so that the rising heights `before[:, column]` land on `after[:, column]`."""
    x, y = np.meshgrid(*(np.arange(size, dtype=np.float32) for size in grey.shape[::-1]))
    source = _interpolate(y, after.astype(np.float32), before.astype(np.float32))
    warped = cv2.remap(grey, x, source, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
    at_points = (np.array([np.interp(points[:, 0], x[0], knot) for knot in knots]) for knots in (before, after))
    return np.asarray(warped, np.uint8), np.column_stack([points[:, 0], _interpolate(points[:, 1], *at_points)])


def _interpolate(heights: Array, start: Array, end: Array) -> Array:
    moves = end - start
    moved = heights + moves[0]
    for k in range(1, len(start)):
        along = np.clip((heights - start[k - 1]) / (start[k] - start[k - 1] + 1e-6), 0, 1)
        moved += along * (moves[k] - moves[k - 1])
    return moved
