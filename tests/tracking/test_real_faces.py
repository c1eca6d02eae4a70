import json

import numpy as np
import pytest

from benchmarks import yardstick
from mukam_live import Tracker
from tests.tracking.scenes import follow


def test_photos_are_found_and_fitted_closely(data):
    scores = yardstick.stills(yardstick.Mukam(), data / "test", every=10)
    assert min(score["found"] for score in scores.values()) >= 98
    assert max(score["error"] for score in scores.values()) < 3.5


@pytest.mark.parametrize("clip", ["grid-bbaf2n.mpg", "clm-0490_03_007_bill_gates.avi", "intel-thanks.mkv"])
def test_smoothed_points_stay_near_the_fit_on_real_clips(data, clip):
    frames = list(yardstick.frames(data / "test/clips" / clip, 60))
    smooth, raw = (np.array([face.points for (face,) in follow(Tracker(smoothing=s), frames)]) for s in (1, 0))
    eyes = np.linalg.norm(raw[:, 45] - raw[:, 36], axis=1)
    assert (np.linalg.norm(smooth - raw, axis=2).mean(1) / eyes).mean() < 0.015


def test_lids_shut_and_reopen_in_the_smoothed_points(data):
    name = "000002M_FTN.mp4"
    seen = follow(Tracker(), yardstick.frames(data / "test/blinks" / name))
    points = np.array([face.points for (face,) in seen])
    gaps = (points[:, [40, 41, 46, 47], 1] - points[:, [37, 38, 43, 44], 1]).mean(1)
    blinks = json.loads((data / "test/blinks/blinks.json").read_text())[name]
    assert np.mean([gaps[first : last + 1].min() for first, last in blinks]) < 0.45 * np.median(gaps)
    assert np.mean([gaps[: last + 5][-1] for _, last in blinks]) > 0.85 * np.median(gaps)
