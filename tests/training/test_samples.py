import cv2
import numpy as np
import pytest

from mukam_live.features.crop import as_pixels
from mukam_live.model_file.model import load_model
from mukam_live.scheme import IBUG68
from mukam_live.shape.similarity import mean_distance
from mukam_live.training.expressions import open_mouth, shut_eye
from mukam_live.training.samples import SampleMaker, cut_portrait
from tests.tracking.scenes import FACE_POINTS, empty, scene

MODEL = load_model()
PORTRAIT = cut_portrait(cv2.cvtColor(scene(), cv2.COLOR_BGR2GRAY), FACE_POINTS, MODEL.unit_mean)


def test_labels_stay_on_the_face_through_every_augmentation():
    maker, rng, fitter = SampleMaker([PORTRAIT], IBUG68, [empty()[:, :, 0]]), np.random.default_rng(0), MODEL.fitter()
    samples = [maker.make(0, rng) for _ in range(60)]
    misses = [
        mean_distance(fitter.fit(pixels, points).points, points) / np.ptp(points[:, 0]) for pixels, points, _ in samples
    ]
    assert np.percentile(misses, 80) < 0.025
    assert 3 < sum(not sample.visible.all() for sample in samples) < 30


@pytest.mark.parametrize(
    ("act", "ring", "amount", "upper", "lower", "gaps"),
    [(shut_eye, range(36, 42), 1.0, 37, 41, (-1, 4)), (open_mouth, range(60, 68), 0.35, 62, 66, (20, 40))],
)
def test_the_shipped_model_shuts_eyes_and_opens_mouths(act, ring, amount, upper, lower, gaps):
    grey, points = act(*PORTRAIT, tuple(ring), amount)
    fit = MODEL.fitter().fit(as_pixels(grey), PORTRAIT.points)
    for shape in (points, fit.points):
        assert gaps[0] < shape[lower, 1] - shape[upper, 1] < gaps[1]
    assert not gaps[0] < PORTRAIT.points[lower, 1] - PORTRAIT.points[upper, 1] < gaps[1]
