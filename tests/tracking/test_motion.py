import cmath

import cv2
import numpy as np
import pytest

from mukam_live.features.crop import as_pixels
from mukam_live.model_file.model import load_model
from mukam_live.tracking.motion import MotionMeter
from mukam_live.tracking.smoothing import carried
from tests.tracking.scenes import CENTRE, FACE_POINTS, empty, points_at, scene


def measure(frame):
    return MotionMeter(load_model().unit_mean, as_pixels(scene()), FACE_POINTS).measure(as_pixels(frame), 1 / 30)


@pytest.mark.parametrize("head", [(CENTRE + 0.5, 1), (CENTRE + 4 - 3j, cmath.rect(1.02, 0.05)), (CENTRE - 70 + 40j, 1)])
def test_the_heads_motion_is_measured_to_a_fraction_of_a_pixel(head):
    motion = measure(scene(head))
    assert carried(FACE_POINTS, motion.turn, motion.shift, 0 * motion.own) == pytest.approx(points_at(*head), abs=0.3)


def test_noise_and_a_change_of_brightness_are_not_motion():
    motion = measure(cv2.add(scene(noise=1), (8, 8, 8, 0)))
    assert motion.trusted
    assert motion.head_clarity == 0
    assert np.count_nonzero(motion.own) < 8


def test_a_dropping_jaw_moves_its_own_points_and_not_the_head():
    frame, line = scene(), int(FACE_POINTS[66, 1]) - 4
    frame[line + 3 :] = frame[line:-3].copy()
    motion = measure(frame)
    assert motion.own[[57, 8]].imag == pytest.approx([3, 3], abs=0.8)
    assert carried(FACE_POINTS, *motion[:3])[36:48] == pytest.approx(FACE_POINTS[36:48], abs=0.3)


def test_a_different_picture_is_not_trusted():
    assert not measure(empty()).trusted
