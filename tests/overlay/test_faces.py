from dataclasses import replace

import numpy as np
import pytest

from mukam_live import Face, InputError, draw
from mukam_live.overlay.inspection import draw_inspection
from mukam_live.scheme import Scheme
from tests.staging import SpotTracker, face_at, spot_image

BLACK = np.zeros((64, 96, 3), np.uint8)


def centre_of_ink(image):
    ink = image.sum(axis=2, dtype=float)
    rows, columns = np.indices(ink.shape)
    return np.array([(ink * columns).sum(), (ink * rows).sum()]) / ink.sum()


def test_draws_on_a_copy():
    assert draw(BLACK, [face_at(40, 30)]).any()
    assert not BLACK.any()


def test_contours_move_by_fractions_of_a_pixel():
    shifts = np.arange(0, 1, 0.25)
    centres = np.array([centre_of_ink(draw(BLACK, [face_at(40 + shift, 30)]))[0] for shift in shifts])
    assert centres - centres[0] == pytest.approx(shifts, abs=0.08)


def test_mirrored_picture_and_overlay_agree():
    image = spot_image(3)
    assert np.array_equal(draw(image, [], mirrored=True), image[:, ::-1])
    plain, mirrored = (draw(BLACK, [face_at(23, 30)], mirrored=flag) for flag in (False, True))
    assert centre_of_ink(mirrored) == pytest.approx(centre_of_ink(plain[:, ::-1]), abs=0.3)


def test_ids_that_share_a_colour_are_told_apart_by_their_numbers():
    first, seventh, thirteenth = (draw(BLACK, [replace(face_at(40, 45), id=face_id)]) for face_id in (0, 6, 12))
    assert np.count_nonzero(first) < np.count_nonzero(seventh) < np.count_nonzero(thirteenth)


def test_points_on_no_contour_are_dots():
    face = Face(0, np.array([[10, 10], [50, 20], [30, 50]]), 1.0, np.ones(3), Scheme("three", 3))
    picture = draw(BLACK, [face])
    assert picture[[10, 20, 50], [10, 50, 30]].any(axis=1).all()
    assert not picture[15, 30].any()


@pytest.mark.parametrize("shape", [(64, 96), (64, 96, 1), (64, 96, 4)])
def test_grey_and_bgra_come_back_as_bgr(shape):
    assert np.array_equal(draw(np.zeros(shape, np.uint8), [face_at(40, 30)]), draw(BLACK, [face_at(40, 30)]))


@pytest.mark.parametrize("image", [None, BLACK.astype(float), BLACK[:0], BLACK[..., :2], BLACK[0, 0]])
def test_a_wrong_array_is_named(image):
    with pytest.raises(InputError, match="uint8 array"):
        draw(image, [])


def test_inspection_shows_candidates_by_their_likelihood():
    image, face = spot_image(0), face_at(2, 30)  # Partly outside the picture.
    seen = SpotTracker().inspect(image, face)

    def green_pixels(likelihood):
        seen.likelihoods[:] = likelihood
        return (draw_inspection(image, face, seen, mirrored=False) == (170, 255, 80)).all(axis=2).sum()

    assert 0 == green_pixels(0) < green_pixels(0.3) < green_pixels(1)
