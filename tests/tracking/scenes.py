"""Frames staged from the sample portrait, in which the face's true motion is known."""

from functools import cache

import cv2
import numpy as np

from mukam_live import Tracker
from mukam_live.media.sample import sample_image

CENTRE = 320 + 240j
_PORTRAIT = sample_image(0)
_POINTS = Tracker().locate(_PORTRAIT)[0].points @ (1, 1j)
EYES = abs(_POINTS[45] - _POINTS[36])


def points_at(centre=CENTRE, turn=1):
    points = (_POINTS - _POINTS.mean()) * turn + centre
    return np.column_stack([points.real, points.imag])


FACE_POINTS = points_at()


@cache
def _wall(size):
    return cv2.resize(np.random.default_rng(0).integers(60, 200, (12, 16, 3), np.uint8), size)


def scene(*heads, noise=None, size=(640, 480)):
    """Each head is (centre, turn), back to front; with none given there is one. `noise` seeds sensor noise."""
    frame = _wall(size)
    for centre, turn in heads or [(CENTRE, 1)]:
        turn, shift = complex(turn), centre - turn * _POINTS.mean()
        matrix = np.array([[turn.real, -turn.imag, shift.real], [turn.imag, turn.real, shift.imag]])
        mask = cv2.circle(
            np.zeros(size[::-1], np.uint8), (int(centre.real), int(centre.imag)), int(1.5 * EYES * abs(turn)), 1, -1
        )
        frame = cv2.copyTo(cv2.warpAffine(_PORTRAIT, matrix, size), mask, frame.copy())
    if noise is not None:
        frame = (frame + np.random.default_rng(noise).normal(0, 4, frame.shape[:2])[:, :, None]).clip(0, 255)
    return frame.astype(np.uint8)


def empty():
    return _wall((640, 480))


def miss(face, truth):
    """In eye distances of the staged face."""
    return np.linalg.norm(face.points - truth, axis=1).mean() / np.linalg.norm(truth[45] - truth[36])


def follow(tracker, frames, fps=30):
    return [tracker.update(frame, number / fps) for number, frame in enumerate(frames)]
