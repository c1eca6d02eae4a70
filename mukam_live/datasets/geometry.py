"""Checks that labels make sense as faces, in their photos and under their scheme."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from mukam_live.arrays import Array, Points
from mukam_live.datasets.labels import Label
from mukam_live.scheme import Scheme

SMALLEST_FACE = 8
"""Pixels along the longer side of a face's points."""


class Canvas(NamedTuple):
    """A photo's size as a viewer shows it."""

    width: int
    height: int
    quarter_turns: int
    """How far clockwise its EXIF orientation turns the stored pixels."""


def _centred(points: Array) -> Array:
    """As complex numbers about their centroid, with unit spread."""
    shapes = points @ np.array([1, 1j])
    shapes = shapes - shapes.mean(-1, keepdims=True)
    return shapes / np.maximum(shapes.std(-1, keepdims=True), 1e-12)


def place(labels: Sequence[Label], canvases: Sequence[Canvas], scheme: Scheme) -> list[Points]:
    """Each label's points, checked, in pixels of the photo as a viewer shows it.

    Some labelling tools (dlib's imglab is one) ignore EXIF, and no format says which kind made it. But a face labelled
    on the stored pixels lies on its side, or upside down, until it is turned along with them.
    """
    faces = list(zip(labels, canvases, strict=True))
    upright = _upright(scheme, [label.points for label, canvas in faces if not canvas.quarter_turns])
    placed = []
    for label, canvas in faces:
        points = _in_pixels(label, canvas, turned=False)
        if canvas.quarter_turns:
            turned = _in_pixels(label, canvas, turned=True)
            if upright is not None:
                stored = np.vdot(upright, _centred(turned) - _centred(points)).real > 0
            else:
                stored = _outside(turned, canvas).max() == 0 < _outside(points, canvas).max()
            points = turned if stored else points
        _check(label, points, canvas)
        points.flags.writeable = False
        placed.append(points)
    return placed


def _upright(scheme: Scheme, known: list[Points]) -> Array | None:
    """Something that an upright face correlates with: the line through the eyes, or else faces that had no turn."""
    if {"right_eye", "left_eye"} <= scheme.parts.keys():
        across = np.zeros(scheme.size)
        for part, side in (("right_eye", -1), ("left_eye", 1)):
            across[list(scheme.parts[part])] = side / len(scheme.parts[part])
        return across
    return _centred(np.array(known)).mean(0) if known else None


def _in_pixels(label: Label, canvas: Canvas, turned: bool) -> Points:
    turns = canvas.quarter_turns if turned else 0
    width, height = (canvas.height, canvas.width) if turns % 2 else (canvas.width, canvas.height)
    points = label.points * ((width, height) if label.in_fractions else 1.0)
    for _ in range(turns):
        points, width, height = np.column_stack([height - 1 - points[:, 1], points[:, 0]]), height, width
    return points


def _outside(points: Points, canvas: Canvas) -> Array:
    """How many pixels each point lies beyond the photo's edge."""
    return np.abs(points - np.clip(points, -1, (canvas.width, canvas.height))).max(1)


def _check(label: Label, points: Points, canvas: Canvas) -> None:
    photo = f"the {canvas.width}x{canvas.height} photo"
    if label.photo_size and sorted(label.photo_size) != sorted((canvas.width, canvas.height)):
        then = "x".join(f"{side:g}" for side in label.photo_size)
        raise label.error(f"this face was labelled on a {then} photo, not on {photo} that is there now")
    # A face may run over the edge, but most of it must be in view.
    outside = _outside(points, canvas)
    if (outside > 0).mean() > 0.5:
        raise label.error(f"most points lie outside {photo}; was it resized or cropped after labelling?")
    if outside.max() > max(np.ptp(points[outside == 0], axis=0).max(), SMALLEST_FACE):
        raise label.error(f"this point lies {outside.max():.0f} pixels outside {photo}", int(outside.argmax()))
    if (extent := np.ptp(points, axis=0).max()) < SMALLEST_FACE:
        raise label.error(f"the face is {extent:.2g} pixels across; the least is {SMALLEST_FACE}. Are these fractions?")
    if np.linalg.svd(points - points.mean(0), compute_uv=False)[1] < 1e-3 * extent:
        raise label.error("all the points lie on one line")
    # Tools write an unplaced point as (0, 0) or (-1, -1), which shows as a lone point in the corner.
    corner = np.isin(points, (0, -1, -2)).all(1) & (points[:, 0] == points[:, 1])
    if corner.any() and np.hypot(*points[~corner].T).min() > 0.5 * np.ptp(points[~corner], axis=0).max():
        raise label.error("this point was left in the photo's corner; every point needs a place", int(corner.argmax()))


def mirror_fault(shapes: Array, scheme: Scheme) -> str | None:
    """Why the scheme's mirror table cannot be right for these (faces, points, 2) shapes, if it cannot."""
    twins = np.array(scheme.mirror or range(scheme.size))
    paired = twins != np.arange(scheme.size)
    if not paired.any() or len(shapes) < 5:  # One oddly turned head can look like a wrong table.
        return None
    faces = _centred(shapes)
    # However a head is turned, the lines from points to their twins stay about parallel. Lay them level.
    faces = faces * np.exp(-0.5j * np.angle(((faces - faces[:, twins]) ** 2).sum(1, keepdims=True)))
    slants = np.percentile(np.abs((faces - faces[:, twins]).imag), 10, axis=0)
    if slants.max() > 0.5:
        return f"points {slants.argmax()} and {twins[slants.argmax()]} are not level with each other"
    middles = (faces + faces[:, twins]).real / 2
    frontal = middles[middles[:, paired].std(1) < 0.03]
    if len(frontal):
        offsets = np.abs(frontal - frontal[:, paired].mean(1, keepdims=True)).min(0)
        if offsets.max() > 0.4:
            return f"point {offsets.argmax()} is in no pair, but is far from the middle of the face"
    return None
