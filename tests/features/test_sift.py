import numpy as np
import pytest
from scipy.ndimage import correlate1d, gaussian_filter, map_coordinates

from mukam_live.features.orientations import BORDER, empty_pyramid, pool_orientations
from mukam_live.features.sift import FLAT_SHARE, describe

SIDE = 64


@pytest.fixture
def crop():
    return (400 * gaussian_filter(np.random.default_rng(0).random((SIDE, SIDE)), 1.5)).astype(np.float32)


def pooled(crop):
    pyramid = empty_pyramid(SIDE, 3)
    pool_orientations(crop, pyramid)
    return pyramid


def plain_maps(crop):
    across, down = np.zeros((2, SIDE, SIDE))
    across[:, 1:-1] = crop[:, 2:] - crop[:, :-2]
    down[:] = np.diff(np.pad(crop, ((1, 1), (0, 0)), "edge"), axis=0)[1:] + np.diff(crop, axis=0, prepend=crop[:1])
    off_bin = np.abs(np.angle((across + 1j * down)[:, :, None] * np.exp(-1j * np.pi / 4 * np.arange(8))))
    maps = np.hypot(across, down)[:, :, None] * np.sin(np.maximum(np.pi / 4 - off_bin, 0)) / np.sin(np.pi / 4)
    for _ in range(3):
        for axis in (0, 1):
            maps = correlate1d(maps, np.array([1, 3, 3, 1]) / 8, axis, mode="constant", origin=-1)
        yield (maps := maps[::2, ::2])


def test_the_pyramid_matches_plain_binning_and_pooling(crop):
    for level, expected in zip(pooled(crop), plain_maps(crop), strict=True):
        assert level[BORDER : BORDER + len(expected), BORDER : BORDER + len(expected)] == pytest.approx(
            expected, abs=0.01
        )


@pytest.mark.parametrize("level", range(3))
def test_descriptors_match_plain_sampling(crop, level):
    points, descriptors = np.array([[30.3, 27.8], [9.5, 52.1]], np.float32), np.empty((2, 128), np.float32)
    describe(pooled(crop), level, points, descriptors)
    maps = list(plain_maps(crop))
    floor = FLAT_SHARE * 16 * maps[2][2:6, 2:6].sum(2).mean()
    rows, columns, bins = np.meshgrid([-3, -1, 1, 3], [-3, -1, 1, 3], range(8), indexing="ij")
    for (x, y), descriptor in zip((points + 0.5) / (2 << level) - 0.5, descriptors, strict=True):
        cells = map_coordinates(maps[level], (y + rows, x + columns, bins), order=1, mode="grid-constant").ravel()
        assert descriptor == pytest.approx(np.sqrt(cells / (cells.sum() + floor)), abs=2e-3)


def test_descriptors_ignore_brightness_and_contrast(crop):
    points, (bright, dim) = np.array([[30, 30]], np.float32), np.empty((2, 1, 128), np.float32)
    describe(pooled(crop), 0, points, bright)
    describe(pooled(crop / 10 + 5), 0, points, dim)
    assert dim == pytest.approx(bright, abs=2e-3)
