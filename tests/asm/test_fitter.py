"""Miniature trainings on drawn faces."""

import subprocess
import sys
from dataclasses import replace
from unittest import mock

import cv2
import numpy as np
import pytest

from mukam_live.asm import AsmFitter, AsmWeights
from mukam_live.datasets import Dataset, LabelledPhoto
from mukam_live.errors import DataError, InputError, OutputError
from mukam_live.evaluation import rmse
from mukam_live.features.crop import as_pixels
from mukam_live.finder import Detection
from mukam_live.model_file.archive import read_archive, write_archive
from mukam_live.scheme import Contour, Scheme
from mukam_live.shape.pdm import to_points
from mukam_live.shape.similarity import align, transform
from mukam_live.training.asm import train_asm

SCHEME = Scheme(
    "drawn",
    17,
    contours=(Contour(tuple(range(8)), closed=True), Contour((13, 14, 15, 16), closed=True)),
    parts={"right_eye": (8, 9), "left_eye": (10, 11), "mouth": (13, 14, 15, 16)},
)


def drawn_face(seed):
    rng = np.random.default_rng(seed)
    angles = np.arange(8) * np.pi / 4
    eyes, mouth = [[-32, -18], [-14, -18], [14, -18], [32, -18], [0, 8]], [[-20, 30], [0, 24], [20, 30], [0, 37]]
    points = np.vstack([np.column_stack([60 * np.cos(angles), 62 * np.sin(angles)]), eyes, mouth])
    points[8:12, 1] += rng.normal(0, 3)
    points[13:, 1] += rng.normal(0, 3)
    points = transform(points, np.exp(complex(*rng.normal(0, 0.1, 2))), complex(*rng.uniform(110, 130, 2)))
    grey, whole = np.full((240, 240), rng.integers(30, 70), np.uint8), np.round(points).astype(np.int32)
    cv2.fillPoly(grey, [whole[:8]], 190)
    cv2.fillPoly(grey, [whole[13:]], 70)
    for first, last, breadth in ((8, 9, 7), (10, 11, 7), (12, 12, 9)):
        cv2.line(grey, whole[first], whole[last], 30, breadth)
    return cv2.GaussianBlur(grey, (0, 0), 1) + rng.integers(6, size=grey.shape, dtype=np.uint8), points


@pytest.fixture(scope="module")
def dataset(tmp_path_factory):
    folder, photos = tmp_path_factory.mktemp("drawn"), []
    for seed in range(12):
        grey, points = drawn_face(seed)
        cv2.imwrite(str(folder / f"{seed}.png"), grey)
        photos.append(LabelledPhoto(folder / f"{seed}.png", points))
    boxes = [(one.points, Detection(0j, complex(np.ptp(one.points[:, 0])), 0.0)) for one in photos]
    with mock.patch("mukam_live.training.asm.train.find_labelled_faces", return_value=boxes):
        yield Dataset(tuple(photos), SCHEME, 0)


@pytest.fixture(scope="module")
def weights(dataset):
    return train_asm(dataset, effort=0.08)


@pytest.fixture
def face():
    grey, points = drawn_face(100)
    return as_pixels(grey), points


def rough_start(weights, truth, error=1.0):
    """A tenth too large, rolled by 7 degrees and moved by a twentieth of the face, all times `error`."""
    turn, shift = align(weights.shape.mean, truth)
    return transform(weights.shape.mean, turn * (1 + error * (0.1 + 0.12j)), shift + error * turn * (4 - 2j))


def test_a_rough_start_ends_on_an_unseen_face(weights, face):
    pixels, truth = face
    fit = AsmFitter(weights).fit(pixels, rough_start(weights, truth))
    assert rmse(fit.points, truth) < 2
    assert fit.confidence > 0.9
    np.testing.assert_allclose(to_points(weights.shape, fit.parameters), fit.points, atol=1e-3)


@pytest.mark.parametrize("feature", ["lbp", "surf64", "surf128"])
def test_the_named_components_improve_the_start(dataset, weights, face, feature):
    pixels, truth = face
    weights = weights if feature == "lbp" else train_asm(dataset, feature=feature, effort=0.01)
    start = rough_start(weights, truth)
    assert [detector.name for detector in weights.components.detectors] == ["right_eye", "left_eye", "mouth"]
    assert rmse(AsmFitter(weights).start_from_components(pixels, start), truth) < 0.6 * rmse(start, truth)


def test_tracking_follows_a_face_and_notices_its_loss(weights, face):
    fitter, (pixels, points) = AsmFitter(weights), face
    for step in range(1, 11):
        fit = fitter.refit(as_pixels(np.roll(pixels, 2 * step, 1)), points)
        points = fit.points
    assert rmse(points, face[1] + (20, 0)) < 2
    assert fit.confidence > 0.9
    noise = np.random.default_rng(0).integers(256, size=pixels.shape, dtype=np.uint8)
    for gone in (noise, np.full_like(pixels, 99), pixels[::-1], pixels[:3, :3]):
        assert fitter.refit(as_pixels(gone), points).confidence < 0.5


def test_hidden_landmarks_have_less_confidence(weights, face):
    covered, truth = face[0].copy(), face[1]
    x, y = truth[13:].mean(0).astype(int)
    covered[y - 14 : y + 14, x - 30 : x + 30] = 190
    confidence = AsmFitter(weights).refit(as_pixels(covered), truth).point_confidence
    assert confidence[13:].max() < confidence[8:12].min()


@pytest.mark.parametrize("value", [0.0, np.nan, 1e30])
def test_a_start_that_is_no_shape_gives_no_confidence(weights, face, value):
    fitter, start = AsmFitter(weights), np.full((17, 2), value)
    assert max(fitter.fit(face[0], start).confidence, fitter.refit(face[0], start).confidence) < 0.5


def test_the_inspection_is_in_the_pictures_pixels(weights, face):
    pixels, truth = face
    seen = AsmFitter(weights).inspect(pixels, truth + np.array([3, 0]))
    assert rmse(seen.candidates[:, 0], truth) < 2.5
    rows, columns = np.unravel_index(seen.responses.reshape(17, -1).argmax(1), (8, 8))
    corner, across, down = seen.rois[:, 0], seen.rois[:, 1] - seen.rois[:, 0], seen.rois[:, 3] - seen.rois[:, 0]
    peaks = corner + across * (columns[:, None] + 0.5) / 8 + down * (rows[:, None] + 0.5) / 8
    assert np.median(np.linalg.norm(peaks - truth, axis=1)) < 2.9


def test_a_scheme_that_names_nothing_trains_alike_every_time(dataset, face):
    bare = replace(dataset, scheme=Scheme("bare", 17))
    first, second = (train_asm(bare, seed=3, effort=0.01) for _ in range(2))
    np.testing.assert_equal(first, second)
    assert first.components.detectors == ()
    assert rmse(AsmFitter(first).fit(face[0], rough_start(first, face[1], 0.5)).points, face[1]) < 2.5


def test_stored_weights_fit_the_same_and_mismatched_ones_are_refused(weights, face, tmp_path):
    write_archive(tmp_path / "a.npz", "asm", weights, {})
    loaded = read_archive(tmp_path / "a.npz").unpack(AsmWeights)
    np.testing.assert_allclose(*(AsmFitter(each).fit(*face).points for each in (loaded, weights)), atol=0.01)
    stray = weights.components.detectors[0]._replace(members=np.array([17]))
    for wrong in (
        weights._replace(components=weights.components._replace(detectors=(stray,))),
        weights._replace(components=weights.components._replace(vocabulary=np.ones((9, 64), np.float32))),
        weights._replace(profiles=type(weights.profiles)(weights.profiles.normals[1:], weights.profiles.forms[:, 1:])),
    ):
        with pytest.raises(OutputError, match="would not load"):
            write_archive(tmp_path / "b.npz", "asm", wrong, {})


def test_training_refuses_what_it_cannot_learn(dataset):
    with pytest.raises(DataError, match="at least 4 labelled faces, and found 3"):
        train_asm(replace(dataset, photos=dataset.photos[:3]))
    with pytest.raises(InputError, match="no feature 'haar'"):
        train_asm(dataset, feature="haar")


def test_fitting_does_not_need_scikit_learn():
    check = "import sys, mukam_live.asm; sys.exit('sklearn' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", check], check=False).returncode == 0
