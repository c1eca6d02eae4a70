import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.ndimage import map_coordinates

from mukam_live import InputError
from mukam_live.features.crop import as_pixels, crop_grey


@given(
    size=st.tuples(st.integers(3, 60), st.integers(3, 60)),
    channels=st.sampled_from([1, 3, 4]),
    turn=st.complex_numbers(max_magnitude=2.9),
    shift=st.complex_numbers(max_magnitude=80),
)
def test_a_crop_is_bilinear_and_repeats_the_edges(size, channels, turn, shift):
    image = np.random.default_rng(0).integers(256, size=(*size, channels), dtype=np.uint8)
    grey = image[:, :, :3] @ (0.114, 0.587, 0.299) if channels > 1 else image[:, :, 0].astype(float)
    crop = np.empty((9, 21), np.float32)
    crop_grey(as_pixels(image), turn, shift, 1, crop)
    places = turn * (np.arange(21) + 1j * np.arange(9)[:, None]) + shift
    assert crop == pytest.approx(map_coordinates(grey, (places.imag, places.real), order=1, mode="nearest"), abs=0.6)


@pytest.mark.parametrize("taps", [1, 2, 5, 13])
def test_taps_average_noise_without_moving_the_picture(taps):
    ramp = np.add.outer(0.5 * np.arange(160), 0.5 * np.arange(160)) + 40
    noisy = (ramp + np.random.default_rng(0).normal(0, 8, ramp.shape)).round().astype(np.uint8)
    many = np.empty((20, 20), np.float32)
    crop_grey(as_pixels(noisy), 8 + 0j, 3.5 + 3.5j, taps, many)
    truth = cv2.resize(ramp, (20, 20), interpolation=cv2.INTER_AREA)
    assert abs((many - truth).mean()) < 0.5
    assert (many - truth).std() < 8 * min(0.7, 0.9 / taps**0.5)


@pytest.mark.parametrize(
    ("image", "cause"),
    [
        (None, "numpy array"),
        (np.zeros((8, 8)), "uint8"),
        (np.zeros((8, 8, 2), np.uint8), "BGR"),
        (np.zeros((0, 8), np.uint8), "BGR"),
        (np.zeros((1, 20000), np.uint8), "limit"),
    ],
)
def test_a_wrong_array_is_named(image, cause):
    with pytest.raises(InputError, match=cause):
        as_pixels(image)


def test_the_callers_array_stays_writable():
    image = np.zeros((8, 8, 3), np.uint8)
    as_pixels(image)
    assert image.flags.writeable
