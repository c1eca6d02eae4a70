"""The 150×150 face (§6.1), and what each stage reads from it.

Stages work on a canvas: the face, with its edges repeated as far as the widest patch reaches.
"""

from typing import NamedTuple

import cv2
import numpy as np

from mukam_live.arrays import Array, Floats, Image, Pixels, Points
from mukam_live.features.crop import crop_grey
from mukam_live.features.orientations import empty_pyramid, pool_orientations
from mukam_live.features.sift import SIFT_SIZE
from mukam_live.mukam.s1 import blur_planes
from mukam_live.mukam.s2 import describe_scales
from mukam_live.shape.similarity import align, invert, transform

BOX = 150
FACE = 112
"""A face's width in its box. It leaves room for every chin, and puts the pupils about as far apart as the paper's."""
MARGIN = 37
CANVAS = BOX + 2 * MARGIN
SCALES = 4


class FaceBox(NamedTuple):
    """A point of the canvas is at `turn * point + shift` in the picture."""

    grey: Image
    turn: complex
    shift: complex

    def inside(self, points: Points) -> Points:
        return transform(points, *invert(self.turn, self.shift))

    def outside(self, points: Array) -> Array:
        return transform(points.reshape(-1, 2).astype(np.float64), self.turn, self.shift).reshape(points.shape)


def cut_face(pixels: Pixels, mean: Points, start: Points) -> FaceBox:
    """Only the start's place, size and roll count."""
    turn, shift = align(mean + (CANVAS - 1) / 2, start)
    grey = np.empty((BOX, BOX), np.float32)
    crop_grey(pixels, turn, shift + turn * complex(MARGIN, MARGIN), 13, grey)
    return FaceBox(np.round(grey).astype(np.uint8), turn, shift)


def on_canvas(grey: Image) -> Floats:
    return np.pad(grey, MARGIN, "edge").astype(np.float32)


def grey_planes(grey: Image) -> Floats:
    """The canvas at each scale, blurred for taps that lie 1, 2, 4 and 8 pixels apart."""
    planes = np.zeros((SCALES, CANVAS, CANVAS), np.float32)
    planes[0] = on_canvas(grey)
    blur_planes(planes)
    return planes


def equalised_planes(grey: Image) -> Floats:
    """What S1 reads."""
    return grey_planes(np.asarray(cv2.createCLAHE(2.0, (6, 6)).apply(grey), np.uint8))


def sift(grey: Image, places: Array) -> Floats:
    """What S2 reads: `[scale, landmark, k, 128]` for `places[landmark, k]`, over 16, 32, 64 and 128 pixels."""
    pyramid = empty_pyramid(CANVAS, SCALES)
    pool_orientations(on_canvas(grey), pyramid)
    descriptors = np.empty((SCALES * len(places), places.shape[1], SIFT_SIZE), np.float32)
    describe_scales(pyramid, np.ascontiguousarray(places, np.float32), descriptors)
    return descriptors.reshape(SCALES, *places.shape[:2], SIFT_SIZE)
