import numpy as np
import pytest
from scipy.ndimage import correlate, maximum_filter

from mukam_live.mukam.s1 import ROI, blur_planes, convolve, favour_near, find_maxima, place_rois

CORNERS = np.array([[10, 14], [20, 9]])
ROWS, COLUMNS = np.indices((ROI, ROI))


def maxima(responses, most):
    candidates, counts = np.empty((len(responses), most, 2), np.float32), np.empty(len(responses), np.int64)
    find_maxima(responses.astype(np.float32), CORNERS, candidates, counts)
    return candidates - CORNERS[: len(responses), None], counts


def test_responses_match_a_plain_two_scale_correlation():
    rng = np.random.default_rng(0)
    planes, filters = rng.random((2, 48, 48), np.float32), rng.standard_normal((2, 2, 7, 7), np.float32)
    responses, spread = np.empty((2, ROI, ROI), np.float32), np.zeros((13, 13))
    blur_planes(planes)
    convolve(planes, filters, CORNERS, responses)
    blurred = correlate(planes[0], np.outer([1, 2, 1], [1, 2, 1]) / 16)
    for (fine, spread[::2, ::2]), (x, y), response in zip(filters, CORNERS, responses, strict=True):
        expected = correlate(planes[0], fine) + correlate(blurred, spread)
        assert response == pytest.approx(expected[y : y + ROI, x : x + ROI], abs=1e-4)


def test_rois_are_centred_and_stay_where_the_filters_fit():
    corners = np.empty((3, 2), np.int64)
    place_rois(np.array([[30.4, 20.9], [-50, 500], [np.nan, np.inf]]), np.zeros((3, 2, 7, 7), "f"), 64, corners)
    assert corners.tolist() == [[27, 17], [8, 48], [8, 48]]


def test_candidates_are_the_highest_local_maxima_in_order():
    responses = np.random.default_rng(0).random((2, ROI, ROI))
    for response, candidates, count in zip(responses, *maxima(responses, 3), strict=True):
        peaks = np.argwhere(response == maximum_filter(response, 3))
        assert count == 3
        assert candidates.round()[:, ::-1].tolist() == sorted(peaks.tolist(), key=lambda at: -response[*at])[:3]


def test_a_lone_peak_is_placed_between_pixels():
    candidates, counts = maxima(-((COLUMNS - 3.3) ** 2 + (ROWS - 4.8) ** 2)[None], 2)
    assert counts.tolist() == [1]
    assert candidates[0] == pytest.approx(np.array([[3.3, 4.8]] * 2), abs=1e-4)


def test_the_distance_prior_matches_its_formula():
    responses = np.random.default_rng(0).random((2, ROI, ROI), np.float32)
    distances = (COLUMNS - 3.2) ** 2 + (ROWS - 4.1) ** 2
    expected = responses - responses.std((1, 2), keepdims=True) * distances / 2.5**2
    favour_near(responses, CORNERS, CORNERS + np.array([3.2, 4.1]), 2.5)
    assert responses == pytest.approx(expected, abs=1e-3)
