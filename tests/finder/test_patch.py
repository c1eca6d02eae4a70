import cv2
import numpy as np
import pytest

from mukam_live.features.crop import as_pixels
from mukam_live.finder.patch import cut_patch

ROWS, COLUMNS = 17, 21


@pytest.mark.parametrize("step", [1.5 + 0j, 2 - 1j, 4 + 0j, 5 + 3j, 15 - 2j])
def test_a_patch_is_a_locally_standardised_crop(step):
    def waves(places):
        return 128 + 50 * np.sin(0.6 * places.real / abs(step)) + 50 * np.sin(0.5 * places.imag / abs(step))

    image = waves(np.add.outer(1j * np.arange(600), np.arange(600))).round().astype(np.uint8)
    grey = waves(300.3 + 290j + step * np.add.outer(1j * np.arange(-11, 12), np.arange(-13, 14)))
    mean = cv2.blur(grey, (7, 7))
    expected = (grey - mean) / np.sqrt(cv2.blur(grey**2, (7, 7)) - mean**2 + (0.02 * mean) ** 2 + 0.25)
    patch = cut_patch(as_pixels(image), 300.3 + 290j, step, ROWS, COLUMNS)
    assert abs(patch[:, :, 0] - expected[3:-3, 3:-3]).mean() < 0.025


@pytest.mark.parametrize("step", [1 + 0j, 30j, complex("nan")])
@pytest.mark.parametrize("centre", [1j, -1e12 + 1e12j, complex("nan")])
def test_any_place_in_the_smallest_picture_is_safely_cut(centre, step):
    patch = cut_patch(as_pixels(np.full((3, 3), 200, np.uint8)), centre, step, ROWS, COLUMNS)
    assert abs(patch).max() < 1e-3
