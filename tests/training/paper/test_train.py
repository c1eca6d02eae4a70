"""A miniature training, on the sample portrait warped in many ways."""

from dataclasses import replace

import cv2
import numpy as np
import pytest

from mukam_live.cli import main
from mukam_live.datasets import LabelledPhoto, read_dataset, read_grey
from mukam_live.errors import DataError, ModelError
from mukam_live.features.crop import as_pixels
from mukam_live.media.sample import sample_image
from mukam_live.model_file.archive import read_archive, write_archive
from mukam_live.model_file.model import load_model
from mukam_live.model_file.weights import flatten
from mukam_live.mukam.paper import PaperFitter, PaperWeights
from mukam_live.scheme import Scheme
from mukam_live.tracking import Tracker
from mukam_live.training.paper import train_paper
from mukam_live.training.paper.faces import box_faces, covering_rois, found_start
from mukam_live.training.paper.first_stage import sample_places

SCHEME = Scheme("five", 5, mirror=(1, 0, 2, 4, 3))
EYES_NOSE_MOUTH = np.array([[279.0, 175], [361, 180], [319, 223], [277, 246], [360, 251]])


def warped_portrait(rng):
    matrix = np.column_stack([np.eye(2) + rng.normal(0, 0.07, (2, 2)), rng.normal(0, 5, 2)]) * 0.7
    image = cv2.warpAffine(sample_image(0), matrix, (448, 336), borderMode=cv2.BORDER_REFLECT)
    return image, EYES_NOSE_MOUTH @ matrix[:, :2].T + matrix[:, 2]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder, rng = tmp_path_factory.mktemp("photos"), np.random.default_rng(0)
    for name in "abcdefghij":
        image, points = warped_portrait(rng)
        cv2.imwrite(str(folder / f"{name}.png"), image)
        rows = "".join(f"{x} {y}\n" for x, y in points + 1)
        (folder / f"{name}.pts").write_text(f"version: 1\nn_points: 5\n{{\n{rows}}}\n")
    return folder


@pytest.fixture(scope="module")
def dataset(folder):
    return read_dataset([folder])


@pytest.fixture(scope="module")
def model(folder):
    assert not main(["train", str(folder), "--preset", "paper", "--output", str(folder / "paper.npz")])
    return folder / "paper.npz"


@pytest.fixture(scope="module")
def weights(model):
    return load_model(model).weights


def test_the_tracker_follows_a_face_with_it_and_lets_go(model):
    tracker, image = Tracker(model, smoothing=0), sample_image(0)
    for frame in range(5):
        (face,) = tracker.update(np.roll(image, 6 * frame, 1), frame / 30)
        assert face.id == 0
        np.testing.assert_allclose(face.points - (6 * frame, 0), EYES_NOSE_MOUTH, atol=2.5)
    assert tracker.update(np.full_like(image, 90), 0.2) == []


@pytest.mark.parametrize("option", [["--method", "asm"], ["--effort", "2"], ["--backgrounds", "."], ["--cache", "."]])
def test_options_that_the_preset_would_ignore_are_refused(option, folder, tmp_path, capsys):
    assert main(["train", str(folder), "--preset", "paper", "--output", str(tmp_path / "m.npz"), *option]) == 1
    assert "--preset paper takes no" in capsys.readouterr().err


def test_it_fits_unseen_pictures_from_rough_starts(weights):
    rng, before, after = np.random.default_rng(1), [], []
    for _ in range(20):
        image, truth = warped_portrait(rng)
        start = found_start(weights.shape.mean, truth, rng)
        fit = PaperFitter(weights).fit(as_pixels(image), start)
        before.append(np.hypot(*(start - truth).T).mean())
        after.append(np.hypot(*(fit.points - truth).T).mean() if fit.confidence > 0.5 else 100)
    assert np.quantile(after, 0.85) < 1 < np.quantile(before, 0.15)


@pytest.mark.parametrize("kind", ["flat", "noise", "background", "outside"])
def test_confidence_falls_off_a_face(weights, kind):
    noise = np.random.default_rng(0).integers(0, 256, (480, 640), np.uint8)
    image = {"flat": noise * 0, "noise": noise}.get(kind, sample_image(0))
    start = EYES_NOSE_MOUTH + {"background": (210, 0), "outside": (5000, 0)}.get(kind, 0)
    fit = PaperFitter(weights).refit(as_pixels(image), start)
    assert fit.confidence < 0.5
    assert np.isfinite(fit.points).all()


def test_inspection_has_each_best_candidate_on_its_landmark_and_in_its_roi(weights):
    seen = PaperFitter(weights).inspect(as_pixels(sample_image(0)), EYES_NOSE_MOUTH)
    best = seen.candidates[np.arange(5), seen.likelihoods.argmax(1)]
    np.testing.assert_allclose(best, EYES_NOSE_MOUTH, atol=3)
    for corners, point in zip(seen.rois.astype(np.float32), best, strict=True):
        assert cv2.pointPolygonTest(corners, tuple(point), False) > 0
        assert cv2.contourArea(corners, oriented=True) > 0
    assert seen.responses.ndim == 3


def test_the_box_is_sized_by_the_face_and_not_by_the_scheme(weights):
    assert np.hypot(*(weights.shape.mean[1] - weights.shape.mean[0])) == pytest.approx(50, abs=7)


def test_a_seed_gives_one_model(dataset, weights):
    again = train_paper(dataset)
    for (name, first), (_, second) in zip(flatten(weights, ""), flatten(again, ""), strict=True):
        np.testing.assert_array_equal(first, second, name)


def test_a_file_whose_stages_disagree_is_refused(weights, tmp_path):
    write_archive(tmp_path / "paper.npz", "paper", weights, {})
    archive = read_archive(tmp_path / "paper.npz")
    fewer = {"weights.s2.machines": 4, "weights.s2.platt": weights.s2.platt[:4]}
    short = {"weights.s2.machines.0.support": weights.s2.machines[0].support[:, :, :96]}
    for damage, cause in ((fewer, "different landmarks"), (short, "SIFT")):
        with pytest.raises(ModelError, match=cause):
            replace(archive, leaves=archive.leaves | damage).unpack(PaperWeights)


def test_too_few_photos_are_refused(dataset):
    with pytest.raises(DataError, match="at least 5 different photos, and has 4"):
        train_paper(replace(dataset, photos=dataset.photos[:4] * 2))


def test_a_mirrored_face_has_its_labels_mirrored_and_swapped(dataset, weights, tmp_path):
    photo = dataset.photos[0]
    marked = cv2.circle(read_grey(photo.path) * 0, np.round(photo.points[0]).astype(int), 1, 255, -1)
    cv2.imwrite(str(tmp_path / "marked.png"), marked)
    photos = [LabelledPhoto(tmp_path / "marked.png", photo.points)]
    faces = box_faces(photos, SCHEME, weights.shape.mean, 2, np.random.default_rng(0))
    for face, landmark in zip(faces, (0, 1), strict=True):
        np.testing.assert_allclose(np.argwhere(face.grey > 128).mean(0)[::-1] + 37, face.points[landmark], atol=1.2)


def test_rois_cover_99_percent_and_leave_out_strays():
    shapes = np.random.default_rng(0).normal(110, (6, 3), (2000, 3, 2))
    shapes[:5] = 180
    first, beyond = covering_rois(shapes).swapaxes(0, 1)
    covered = ((shapes >= first - 0.5) & (shapes < beyond - 0.5)).all(2).mean(0)
    assert ((covered >= 0.99) & (covered < 0.997)).all()
    assert (beyond < 135).all()


def test_sampling_is_nine_positives_and_sixteen_negatives_four_to_six_pixels_off():
    (offsets,) = sample_places(np.array([[100.2, 90.0]]), np.random.default_rng(0)) - (100, 90)
    assert len(np.unique(offsets, axis=0)) == 25
    assert np.abs(offsets[:9]).max() == 1
    assert all(4 <= distance <= 6 for distance in np.hypot(*offsets[9:].T))
