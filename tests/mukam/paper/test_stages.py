import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.ndimage import maximum_filter
from scipy.optimize import minimize

from mukam_live.features.crop import as_pixels
from mukam_live.mukam.paper.alignment import PRECISION, align_model
from mukam_live.mukam.paper.box import BOX, CANVAS, FACE, MARGIN, SCALES, cut_face, equalised_planes
from mukam_live.mukam.paper.stages import MOST_CANDIDATES, TAPS, FirstStage
from mukam_live.shape.pdm import RIGID, learn_shape_model, to_points
from mukam_live.shape.similarity import transform
from mukam_live.training.paper.first_stage import grey_patches

RNG = np.random.default_rng(0)
PLANES = equalised_planes(RNG.integers(0, 256, (BOX, BOX), np.uint8))
FILTERS = RNG.normal(0, 0.01, (1, SCALES, TAPS, TAPS)).astype(np.float32)
MODEL = learn_shape_model(RNG.uniform(0, 100, (8, 2)) + RNG.normal(0, 3, (60, 8, 2)), FACE, 12)

spans = st.lists(st.integers(MARGIN, MARGIN + BOX), min_size=2, max_size=2, unique=True).map(sorted)


def first_stage(across, down):
    return FirstStage(np.column_stack([across, down])[None], FILTERS, np.full((1, SCALES), 0.25, np.float32))


@given(spans, spans)
def test_any_roi_gets_the_response_to_the_patches_that_training_saw(across, down):
    (response,), _, _ = first_stage(across, down).propose(PLANES)
    places = np.stack(np.meshgrid(np.arange(*across), np.arange(*down)), -1)
    wanted = (grey_patches(PLANES, places) * FILTERS.reshape(SCALES, -1)).sum((2, 3))
    np.testing.assert_allclose(response, wanted, atol=1e-3)


def test_the_candidates_are_all_the_local_maxima():
    (response,), (places,), (count,) = first_stage((60, 81), (90, 103)).propose(PLANES)
    peaks = np.argwhere(response == maximum_filter(response, 3))[:, ::-1] + (60, 90)
    assert 5 < count < MOST_CANDIDATES
    assert sorted(np.round(places[:count]).tolist()) == sorted(peaks.tolist())


@pytest.mark.parametrize("across", [(MARGIN - 1, 80), (80, MARGIN + BOX + 1), (80, 80)])
def test_an_roi_that_kernels_could_not_read_is_refused(across):
    with pytest.raises(ValueError, match="ROI"):
        first_stage(across, (60, 80)).check()


def test_the_widest_patch_of_the_last_tile_stays_on_the_canvas():
    assert MARGIN + BOX + 7 + (TAPS // 2 << SCALES - 1) <= CANVAS


def test_the_box_holds_the_face_upright_whatever_its_place_size_and_roll():
    start = transform(MODEL.mean, 1.5 * np.exp(0.4j), 210 + 190j)
    x, y = np.round(start[3]).astype(int)
    image = np.zeros((400, 400), np.uint8)
    image[y - 1 : y + 2, x - 1 : x + 2] = 255
    box = cut_face(as_pixels(image), MODEL.mean, start)
    spot = np.unravel_index(box.grey.argmax(), (BOX, BOX))[::-1]
    np.testing.assert_allclose(spot, MODEL.mean[3] + (BOX - 1) / 2, atol=1)
    np.testing.assert_allclose(box.outside(box.inside(start)), start)


def test_alignment_reaches_the_least_of_equation_20():
    rng = np.random.default_rng(1)
    places = transform(MODEL.mean, np.exp(0.2j), 110 + 115j)[:, None] + rng.normal(0, 3, (8, 5, 2))
    likelihoods = rng.random((8, 5))
    rho = PRECISION * likelihoods / likelihoods.sum(1, keepdims=True)

    def cost(parameters):
        misses = ((to_points(MODEL, parameters)[:, None] - places) ** 2).sum(2) / (parameters[:2] ** 2).sum()
        return (parameters**2 / MODEL.variances)[RIGID:].sum() + (rho * misses).sum()

    found = align_model(MODEL, places, likelihoods)
    best = minimize(cost, found, method="Powell")
    assert cost(found) == pytest.approx(best.fun, rel=0.01)


def test_a_landmark_with_no_likely_candidate_still_gets_a_finite_place():
    likelihoods = np.ones((8, 1), np.float32)
    likelihoods[2] = 0
    fitted = to_points(MODEL, align_model(MODEL, MODEL.mean[:, None] + 100, likelihoods))
    np.testing.assert_allclose(fitted, MODEL.mean + 100, atol=0.01)
