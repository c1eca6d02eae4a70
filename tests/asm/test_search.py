import numpy as np
import pytest
from scipy.ndimage import map_coordinates
from scipy.stats import multivariate_normal

from mukam_live.asm import profiles
from mukam_live.asm.components import SEARCH_GRID, decide, histograms, peak
from mukam_live.asm.pyramid import FACE, SIDE, empty_pyramid, fill_pyramid
from mukam_live.asm.search import fit_shape
from mukam_live.asm.start import adjust_start
from mukam_live.features.crop import as_pixels
from mukam_live.scheme import Contour, Scheme
from mukam_live.shape.pdm import RIGID, learn_shape_model
from mukam_live.shape.similarity import transform
from mukam_live.training.asm import components as learning
from mukam_live.training.asm.profiles import RIDGE, TEMPER, contour_normals, learn_forms

MEAN = np.array([[-18, -20], [18, -20], [0, 0], [0, 22], [-40, -10], [40, -10], [0, 45]], float)


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.fixture
def shape(rng):
    return learn_shape_model(MEAN + rng.normal(0, 1.5, (200, *MEAN.shape)), FACE, 10)


def test_every_level_is_centred_on_the_shapes_origin():
    ramp = np.tile(np.arange(256, dtype=np.uint8), (256, 1))
    fill_pyramid(as_pixels(ramp), 1.5 + 0j, 120 + 128j, 1, pyramid := empty_pyramid())
    for level, plane in enumerate(pyramid):
        np.testing.assert_allclose(plane[3], 120 + 1.5 * 2**level * (np.arange(len(plane)) - (len(plane) - 1) / 2))


def test_profiles_match_a_plain_reference(rng):
    plane, points = rng.uniform(0, 255, (56, 56)).astype(np.float32), rng.uniform(-60, 60, (9, 2))
    normals = np.exp(1j * rng.uniform(0, 7, 9))
    read = profiles.read_profiles(plane, 1, points, np.column_stack([normals.real, normals.imag]))
    for i, line, place in np.ndindex(9, 2, 8):
        along = complex(*points[i]) / 2 + 27.5 + 27.5j + normals[i] * 1j**line * (place - 4 + np.arange(-4, 5))
        slopes = np.diff(map_coordinates(plane, [along.imag, along.real], order=1, mode="nearest"))
        np.testing.assert_allclose(read[i, :, line, place], [*slopes / (abs(slopes).sum() + 4), 1], atol=0.03)


def test_ratios_are_those_of_the_two_gaussians(rng):
    on, beside = rng.normal(0.3, 1, (500, 8)) @ rng.normal(np.eye(8), 0.1), rng.normal(0, 1.3, (500, 8))
    moments = [rows.T @ rows for rows in np.pad([on, beside], ((0, 0), (0, 0), (0, 1)), constant_values=1)]
    forms = learn_forms(np.broadcast_to(np.array(moments)[:, None, None, None], (2, 1, 1, 2, 9, 9)))
    tried = np.append(rng.normal(size=(8, 2, 8)), np.ones((1, 2, 8)), 0).astype(np.float32)
    ridge = RIDGE * beside.var(0).mean() * np.eye(8)
    logs = [
        multivariate_normal(rows.mean(0), np.cov(rows.T, bias=True) + ridge).logpdf(np.moveaxis(tried[:8], 0, 2))
        for rows in (on, beside)
    ]
    ratios = profiles.likelihood_ratios(tried[None], forms[0])[0]
    np.testing.assert_allclose(np.log(ratios), TEMPER * (logs[0] - logs[1]), atol=0.05)


def test_a_landmark_moves_to_its_match_and_stays_without_one():
    ratios = np.full((2, 2, 8), 1e-6, np.float32)
    ratios[0, 0, profiles.HERE + 2] = ratios[0, 1, profiles.HERE - 1] = 1e5
    moved = profiles.best_places(ratios, 1, np.zeros((2, 2)), np.array([[0.0, 1.0]] * 2))
    np.testing.assert_allclose(moved, [[2, 4], [0, 0]], atol=1e-3)


def test_normals_cross_their_contour():
    ring = np.exp(2j * np.pi * np.arange(7) / 6)
    points = np.column_stack([ring.real, ring.imag])
    normals = contour_normals(points, Scheme("ring", 7, (Contour(tuple(range(6)), closed=True),)))
    np.testing.assert_allclose(normals, [*-points[:6], (0, 1)], atol=1e-9)


@pytest.mark.parametrize(("deviations", "kept"), [(2, 2), (9, 3), (-9, -3)])
def test_modes_are_held_within_three_deviations(shape, deviations, kept):
    deviation = np.sqrt(shape.variances[RIGID])
    parameters = fit_shape(shape, shape.mean + deviations * deviation * shape.basis[:, :, RIGID], 0.0)
    assert parameters[RIGID] / deviation == pytest.approx(kept, abs=0.01)


def test_components_place_the_start_and_an_implausible_one_is_left_out(shape):
    truth = transform(shape.mean, 1.06 + 0.08j, 4 - 3j)
    found = [(np.array([point]), truth[point]) for point in range(4)]
    assert np.abs(adjust_start(shape, shape.mean, found) - truth).mean() < 0.2 * np.abs(shape.mean - truth).mean()
    astray = [*found[:2], (np.array([2]), truth[2] + (-12, 9)), found[3]]
    without = adjust_start(shape, shape.mean, [*found[:2], found[3]])
    np.testing.assert_allclose(adjust_start(shape, shape.mean, astray), without)
    np.testing.assert_array_equal(adjust_start(shape, shape.mean, []), shape.mean)


def test_components_also_change_the_starts_form(shape):
    low_mouth = shape.mean + np.outer(np.arange(7) == 3, (0, 5))
    adjusted = adjust_start(shape, shape.mean, [(np.array([point]), low_mouth[point]) for point in range(4)])
    assert fit_shape(shape, adjusted, 0.0)[RIGID:].std() > 0.2


def test_histograms_count_each_cells_words(rng):
    words = rng.integers(5, size=(SIDE, SIDE))
    cells = words[41:65, 59:77].reshape(3, 8, 3, 6)
    counts = (cells[..., None] == np.arange(5)).sum((1, 3))
    found = histograms(words, 5, np.array([[12.2, -3.3], [500.0, -500.0]]), (6, 8))
    np.testing.assert_allclose(found[0] ** 2, counts.ravel() / counts.sum(), atol=1e-6)
    assert np.linalg.norm(found[1]) == pytest.approx(1)


def test_a_detector_decides_as_scikit_learns_rbf_svm(rng):
    windows = np.sqrt(rng.dirichlet(np.ones(45), 200)).astype(np.float32)
    labels = windows[:, 0] + windows[:, 1] > 0.35
    exact = learning.SVC(C=learning.PENALTY, gamma=learning.GAMMA, class_weight="balanced").fit(windows, labels)
    detector = learning.learn_detector("nose", [0], windows, labels)
    np.testing.assert_allclose(decide(detector, windows), exact.decision_function(windows), atol=0.1)


def test_the_peak_falls_between_windows_and_needs_an_accepted_one():
    decisions = 1 - ((SEARCH_GRID - (4, -1)) ** 2).sum(1) / 20
    np.testing.assert_allclose(peak(SEARCH_GRID, decisions), (4, -1), atol=0.3)
    assert peak(SEARCH_GRID, decisions - 1) is None
