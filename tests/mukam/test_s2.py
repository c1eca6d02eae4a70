import numpy as np
import pytest
from scipy.special import expit
from sklearn.metrics import roc_auc_score

from mukam_live.datasets import read_dataset, read_grey
from mukam_live.features.crop import as_pixels
from mukam_live.features.dense import apply_dense
from mukam_live.model_file.model import load_model
from mukam_live.mukam.appearance import DESCRIBED, PLACE_UNIT
from mukam_live.mukam.s2 import calibrate, decide, describe_scales
from mukam_live.mukam.view import CENTRE, View
from mukam_live.shape.pdm import to_parameters
from mukam_live.training.mukam.machines import PENALTY, assemble, compress
from mukam_live.training.multi_kernel import Examples, learn_exact
from tests.tracking.scenes import FACE_POINTS, scene


def test_the_compressed_machine_agrees_with_the_exact_one_on_unseen_photos(data):
    rng, view, photos = np.random.default_rng(0), View(load_model().weights.shape), 300
    offsets, descriptors = rng.normal(0, 2, (photos, 6, 2)), np.empty((photos, 3, 6, 128), np.float32)
    for photo, around, own in zip(read_dataset([data / "train/300w"]).photos, offsets, descriptors, strict=False):
        view.look(as_pixels(read_grey(photo.path)), to_parameters(view.model, photo.points))
        describe_scales(view.pyramid, (view.inside(photo.points)[36] + around)[None].astype("f"), own)
    seen, unseen = (np.ascontiguousarray(part) for part in np.split(np.hstack(list(descriptors)), [1500], axis=1))
    labels = np.where(np.linalg.norm(offsets, axis=2).ravel() < 2, 1, -1)

    exact, platt = learn_exact(Examples(seen, labels[:1500], np.arange(1500) // 6), 600, rng, penalty=PENALTY)
    _, projection, machine = assemble(np.zeros((1, 2, 7, 7), "f"), [compress(exact, seen, rng)], [platt])
    groups, compact, decisions = np.arange(900) // 300, np.empty((900, 32), "f"), np.empty((1, 300), "f")
    apply_dense(projection, groups, np.vstack(unseen), compact, -np.inf)
    decide(machine, groups, compact, np.array([300]), decisions)

    assert np.corrcoef(decisions[0], exact.decide(unseen))[0, 1] > 0.85
    exact_area, area = (roc_auc_score(labels[1500:], side) for side in (exact.decide(unseen), decisions[0]))
    assert area > max(0.65, exact_area - 0.05)
    assert expit(-platt[0] * decisions - platt[1]).mean() == pytest.approx(np.mean(labels[1500:] > 0), abs=0.1)


def test_likelihoods_follow_platts_sigmoid_and_are_zero_past_the_count():
    likelihoods = np.empty((2, 2), np.float32)
    calibrate(np.array([[-2, 0.5]] * 2, "f"), np.array([[1, -1]] * 2, "f"), np.array([2, 1]), likelihoods)
    assert likelihoods == pytest.approx(np.array([[expit(1.5), expit(-2.5)], [expit(1.5), 0]]))


def test_evidence_lies_at_the_likelihood_weighted_mean_of_the_candidates():
    model = load_model()
    fitter = model.fitter()
    fitter.refit(as_pixels(scene()), FACE_POINTS + 2)
    s1, s2 = fitter.stages.s1, fitter.stages.s2
    expected = (s1.candidates * s2.likelihoods[:, :, None]).sum(1) / s2.likelihoods.sum(1, keepdims=True)
    places = CENTRE + model.weights.shape.mean + PLACE_UNIT * s2.evidence[:, DESCRIBED : DESCRIBED + 2]
    assert places == pytest.approx(expected, abs=1e-3)
