import cv2
import numpy as np
import pytest

from mukam_live.features.surf import describe_surf

MIDDLE = np.array([[40.0, 40.0]])


def texture(seed):
    return cv2.GaussianBlur(np.random.default_rng(seed).uniform(0, 255, (81, 81)).astype(np.float32), (0, 0), 2.5)


@pytest.mark.parametrize("degrees", [0, 30, 135, 250])
def test_a_ramp_gives_the_gaussian_window_along_its_own_direction(degrees):
    y, x = np.indices((81, 81))
    ramp = (x * np.cos(np.radians(degrees)) + y * np.sin(np.radians(degrees))).astype(np.float32)
    bell = np.exp(-0.5 * ((np.arange(20) - 9.5) / 3.3) ** 2).reshape(4, 5).sum(1)
    expected = np.outer(np.outer(bell, bell), [1, 0, 1, 0]).ravel()
    np.testing.assert_allclose(describe_surf(ramp, MIDDLE, 64)[0], expected / np.linalg.norm(expected), atol=1e-4)


@pytest.mark.parametrize("size", [64, 128])
def test_a_turned_and_relit_patch_matches_itself_and_not_another(size):
    def describe(grey):
        return describe_surf(grey, MIDDLE, size)[0]

    same, other = [], []
    for seed in range(9):
        turned = cv2.warpAffine(texture(seed), cv2.getRotationMatrix2D((40, 40), 50, 1), (81, 81))
        same.append(describe(texture(seed)) @ describe(0.4 * turned + 30))
        other.append(describe(texture(seed)) @ describe(texture(seed + 1)))
    assert np.median(same) > 0.95 > max(other)


def test_the_long_descriptor_splits_the_short_one():
    long, short = (describe_surf(texture(0), MIDDLE, size)[0] for size in (128, 64))
    joined = long.reshape(64, 2).sum(1)
    np.testing.assert_allclose(joined / np.linalg.norm(joined), short, atol=1e-5)
    assert (long.reshape(16, 4, 2)[:, 2:] > 0).mean() > 0.6


def test_flat_pictures_and_points_off_the_edge_are_harmless():
    assert not describe_surf(np.ones((8, 8), np.float32), np.array([[4.0, 4.0], [-50.0, 900.0]]), 64).any()
