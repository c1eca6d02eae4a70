import cmath
import os
import subprocess
import sys

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from matplotlib import cbook

from mukam_live.features.crop import as_pixels
from mukam_live.finder import Detection, Finder
from mukam_live.finder.detection import merge
from mukam_live.finder.tiles import SIZE_STEP, plan_tiles, window_centre
from mukam_live.model_file.finder import load_finder

# Grace Hopper, by the US Navy (public domain), as matplotlib ships it. Her face's place is approximate.
PHOTO = cv2.imread(str(cbook.get_sample_data("grace_hopper.jpg", asfileobj=False)))
CENTRE, WIDTH = 266 + 228j, 178


@pytest.fixture(scope="module")
def finder():
    return Finder(load_finder())


def stage(*faces, size=(640, 480)):
    frame = np.full((size[1], size[0], 3), 110, np.uint8)
    for centre, turn in faces:
        step = turn / WIDTH
        photo = cv2.GaussianBlur(PHOTO, (0, 0), 0.4 / abs(step))
        shift = centre - step * CENTRE
        matrix = np.array([[step.real, -step.imag, shift.real], [step.imag, step.real, shift.imag]])
        cv2.warpAffine(photo, matrix, size, frame, borderMode=cv2.BORDER_TRANSPARENT)
    return frame


def is_on(detection, centre, turn):
    change = cmath.log(detection.turn / turn)
    return abs(detection.centre - centre) < 0.12 * abs(turn) and abs(change.real) < 0.2 and abs(change.imag) < 0.17


@given(st.floats(40, 450), st.floats(-30, 30), st.floats(0, 1), st.floats(0, 1))
def test_a_face_is_placed_at_any_size_and_roll(finder, width, roll, across, down):
    centre = complex(width / 2 + across * (640 - width), width / 2 + down * (480 - width))
    turn = cmath.rect(width, np.radians(roll))
    assert is_on(finder.search(as_pixels(stage((centre, turn))))[0], centre, turn)


@given(st.floats(40, 400), st.integers(0, 10**6), st.sampled_from([(640, 480), (1280, 720)]))
def test_a_continuing_search_finds_a_face_in_time(finder, width, first, size):
    centre = complex(size[0] - 210, 250)
    pixels = as_pixels(stage((centre, width), size=size))
    steps = range(first, first + (4 if width >= 80 else 14))
    assert any(is_on(face, centre, width) for step in steps for face in finder.search_part(pixels, step))


@pytest.mark.parametrize("centre", [30 + 240j, 610 + 240j, 320 + 45j, 320 + 450j])
def test_a_face_cut_by_the_edge_is_found(finder, centre):
    assert is_on(finder.search(as_pixels(stage((centre, 120))))[0], centre, 120)


def test_a_dim_noisy_face_is_found(finder):
    dim = stage((300 + 200j, 130)) * 0.08 + np.random.default_rng(0).normal(0, 2, (480, 640, 3))
    assert is_on(finder.search(as_pixels(dim.clip(0, 255).astype(np.uint8)))[0], 300 + 200j, 130)


def test_every_face_of_a_crowd_is_found_once(finder):
    crowd = [(complex(x, y), 44) for x in range(64, 640, 128) for y in range(60, 480, 150)]
    pixels = as_pixels(stage(*crowd))
    for found in (
        finder.search(pixels),
        merge(face for step in range(14) for face in finder.search_part(pixels, step)),
    ):
        assert [sum(is_on(face, *place) for face in found) for place in crowd] == [1] * len(crowd)


def test_a_small_face_is_found_in_twelve_megapixels(finder):
    assert is_on(finder.search(as_pixels(stage((3900 + 2900j, 48), size=(4000, 3000))))[0], 3900 + 2900j, 48)


def test_grey_and_colour_layouts_agree(finder):
    grey = cv2.cvtColor(stage((300 + 200j, 130)), cv2.COLOR_BGR2GRAY)
    first, *others = (finder.search(as_pixels(np.dstack([grey] * channels)))[0] for channels in (1, 3, 4))
    assert others == [pytest.approx(first, abs=1e-2)] * 2


@given(st.integers(1, 150), st.integers(1, 150), st.sampled_from([1, 3, 4]), st.sampled_from([0, 255, None]))
def test_any_blank_or_noisy_picture_is_searched_safely(finder, height, width, channels, level):
    noise = np.random.default_rng(height).integers(256, size=(height, width, channels), dtype=np.uint8)
    pixels = as_pixels(noise if level is None else np.full_like(noise, level))
    assert finder.search(pixels) == finder.search_part(pixels, width) == []


@pytest.mark.skipif(bool(os.environ.get("NUMBA_BOUNDSCHECK")), reason="this run checks bounds already")
def test_nothing_is_read_out_of_bounds():
    command = [sys.executable, "-m", "pytest", "-q", __file__, "-k", "safely or edge or layouts"]
    subprocess.run(command, env=os.environ | {"NUMBA_BOUNDSCHECK": "1"}, check=True)


@given(st.integers(40, 1500), st.integers(40, 1500), st.floats(0, 1), st.floats(0, 1), st.floats(0, 1))
def test_some_window_is_near_every_face(height, width, across, down, size):
    face_width = 40 + size * (min(height, width) - 40)
    centre = complex(*(face_width / 4 + at * (side - face_width / 2) for at, side in ((across, width), (down, height))))
    assert any(
        abs(window_centre(tile, row, column) - centre) <= 0.72 * tile.spacing
        for tile in plan_tiles(height, width, 1 / 3)
        if abs(np.log(tile.face_width / face_width)) <= 0.501 * np.log(SIZE_STEP)
        for row in range(tile.rows)
        for column in range(tile.columns)
    )


def test_merging_keeps_the_best_of_each_face_in_order():
    weak, strong, beside = Detection(105 + 100j, 90, 1), Detection(100 + 100j, 100, 5), Detection(190 + 100j, 100, 2)
    assert merge([weak, beside, strong]) == [strong, beside]
