"""Faces that act on cue: the sample's portrait warped for the tracker, and exact landmarks for the signals alone."""

from functools import cache
from unittest import mock

import cv2
import numpy as np

from mukam_live import Face, Pose, Tracker
from mukam_live.features.crop import as_pixels
from mukam_live.fitter import Fit
from mukam_live.media.sample import sample_image
from mukam_live.scheme import IBUG68
from mukam_live.signals import SignalReader, anatomy_of, reader
from mukam_live.training.expressions import open_mouth, shut_eye

HEAD = anatomy_of(IBUG68).head
PARTS = IBUG68.parts


def bump(seconds, start, length, ramp=0.07):
    """1 for `length` seconds from `start`, with a ramp at each end."""
    return float(np.clip(min(seconds - start, start + length - seconds) / ramp, 0, 1))


def moves(yaw=0, pitch=0, left=0, right=0, mouth=0, smile=0, brow=0):
    """How far each point of the head moves, in mm."""
    moved = np.zeros((68, 3))
    moved[[43, 44], 1] += 7 * left
    moved[[37, 38], 1] += 7 * right
    moved[[*range(5, 12), *range(55, 60), 65, 66, 67], 1] += 22 * mouth
    moved[48:, 0] += 0.25 * smile * HEAD.points[48:, 0]
    moved[48:, 1] -= 5 * smile * (HEAD.points[48:, 0] / 29) ** 2
    moved[17:27, 1] -= 7 * brow
    turned = (HEAD.points + moved) @ rotation(yaw, pitch).T
    return turned - HEAD.points


def rotation(yaw=0, pitch=0, roll=0):
    """By OpenCV, so that it checks the product's own."""
    turns = np.diag(np.radians([-pitch, yaw, roll]))
    rx, ry, rz = (cv2.Rodrigues(turn)[0] for turn in turns)
    return ry @ rx @ rz


@cache
def _portrait():
    grey = cv2.cvtColor(sample_image(0), cv2.COLOR_BGR2GRAY)[60:380, 170:470].copy()
    return grey, Tracker().locate(grey)[0].points.copy()


def film(**cues):
    return _film(**{name: round(float(amount), 1) for name, amount in cues.items() if amount})


@cache
def _film(left=0, right=0, mouth=0, cover=0, **others):
    """The portrait already smiles, so `smile` runs from -1 to 0. `cover` hides the right eye."""
    grey, points = _portrait()
    span = points[45, 0] - points[36, 0]
    for eye, amount in (("left_eye", left), ("right_eye", right)):
        if amount:
            grey, points = shut_eye(grey, points, PARTS[eye], amount)
    if mouth:
        grey, points = open_mouth(grey, points, tuple(range(60, 68)), 0.5 * mouth)
    if others:
        shifts = moves(**others)[:, :2] * span / 90
        pixels = np.stack(np.meshgrid(np.arange(300.0), np.arange(320.0)), -1)
        weights = 1 / (((pixels[2::4, 2::4, None] - points - shifts) ** 2).sum(-1) + 9) ** 2
        field = weights @ shifts / (weights.sum(-1, keepdims=True) + 1e-6)
        source = (pixels - cv2.resize(field, (300, 320))).astype(np.float32)
        grey = cv2.remap(grey, source, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
    if cover:
        grey = cv2.circle(grey.copy(), points[36:42].mean(0).astype(int).tolist(), int(0.25 * span), 190, -1)
    return grey


def _look_away(*arguments):
    pass


class Actor:
    """Exact landmarks of a head of its own `build`, 2 px to the mm, with no picture of its eyes."""

    _BLANK = as_pixels(np.zeros((480, 640), np.uint8))

    def __init__(self, build=0):
        self._reader, self._build, self.seconds = SignalReader(anatomy_of(IBUG68), None), build, 0.0

    def face(self, elapsed=1 / 30, id=0, yaw=0, pitch=0, roll=0, hidden=(), **cues):
        shape = HEAD.points + self._build + moves(**cues)
        points = shape @ rotation(yaw, pitch, roll)[:2].T
        points[:, 1] += (1 - HEAD.pitch_parallax) * shape[:, 2] * -np.sin(np.radians(pitch))
        points, confidences = 2 * points + (319.5, 239.5), 1.0 - np.isin(np.arange(68), hidden)
        self.seconds += elapsed
        with mock.patch.object(reader, "look_at_eyes", _look_away):
            signals = self._reader.read(self._BLANK, points, Fit(None, points, confidences, 1.0), self.seconds, elapsed)
        return Face(id, points, 1.0, confidences, IBUG68, *signals)

    def hold(self, seconds, **cues):
        return [self.face(**cues) for _ in range(round(30 * seconds))]


def posed(yaw=0.0, pitch=0.0, roll=0.0, x=0.0, y=0.0, z=500.0, **fields):
    """A face with exactly this pose."""
    face = Actor().face(yaw=yaw, pitch=pitch, roll=roll)
    fields = vars(face) | {"pose": Pose(yaw, pitch, roll, x, y, z, face.pose.projection)} | fields
    return Face(**fields)


def kinds(faces):
    return [event.kind for face in faces for event in face.events]
