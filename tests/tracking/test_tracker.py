import cmath
import dataclasses

import cv2
import numpy as np
import pytest

from mukam_live import InputError, Tracker
from tests.tracking.scenes import CENTRE, EYES, FACE_POINTS, empty, follow, miss, points_at, scene

SMALL = 42 / np.ptp(FACE_POINTS[:, 0])


@pytest.mark.parametrize(
    "head",
    [(CENTRE, SMALL), (CENTRE, 2.4), (CENTRE, cmath.rect(1, 0.52)), (CENTRE, cmath.rect(1, -0.52)), (45 + 240j, 1)],
)
def test_the_first_frame_finds_small_large_rolled_and_cut_faces(head):
    (face,) = Tracker().update(scene(head), 0)
    assert miss(face, points_at(*head)) < 0.06
    assert face.confidence > 0.8


def test_grey_bgr_and_bgra_give_the_same_face():
    faces = [Tracker().locate(cv2.cvtColor(scene(), code))[0] for code in (cv2.COLOR_BGR2GRAY, cv2.COLOR_BGR2BGRA)]
    assert max(miss(face, Tracker().locate(scene())[0].points) for face in faces) < 0.005


def test_locate_gives_each_face_once_largest_first_and_leaves_tracking_alone():
    heads = [(110 + 120j, 0.6), (460 + 280j, 1.1), (150 + 350j, 0.8)]
    tracker, undisturbed = Tracker(), Tracker()
    tracker.update(scene(), 0)
    faces = tracker.locate(scene(*heads))
    assert [miss(face, points_at(*heads[k])) < 0.05 for face, k in zip(faces, (1, 2, 0), strict=True)] == [True] * 3
    assert (tracker.update(scene(), 1 / 30)[0].points == follow(undisturbed, [scene()] * 2)[1][0].points).all()


def test_a_face_is_immutable_and_owns_its_arrays():
    tracker = Tracker()
    (face,) = tracker.update(scene(), 0)
    before = face.points.copy(), face.point_confidence.copy()
    tracker.update(scene((CENTRE + 9, 1)), 1 / 30)
    assert (face.points == before[0]).all()
    assert (face.point_confidence == before[1]).all()
    with pytest.raises(ValueError, match="read-only"):
        face.points[0] = 0
    with pytest.raises(dataclasses.FrozenInstanceError):
        face.id = 3


@pytest.mark.parametrize("fps", [10, 30])
def test_a_fast_swing_is_followed_under_one_id(fps):
    swing = np.sin(np.arange(fps) * 2 * np.pi / (0.8 * fps))
    heads = [(CENTRE + (140 + 30j) * along, cmath.exp((0.1 + 0.25j) * along)) for along in swing]
    seen = follow(Tracker(), map(scene, heads), fps)
    assert [[face.id for face in faces] for faces in seen] == [[0]] * fps
    assert max(miss(face, points_at(*head)) for (face,), head in zip(seen, heads, strict=True)) < 0.04


def test_smoothing_stills_a_still_head_and_zero_turns_it_off():
    frames = [scene(noise=seed) for seed in range(40)]
    smooth, raw = (np.array([face.points for (face,) in follow(Tracker(smoothing=s), frames)[20:]]) for s in (1, 0))
    assert abs(np.diff(smooth, axis=0)).mean() < min(0.0005 * EYES, abs(np.diff(raw, axis=0)).mean() / 5)
    assert abs(smooth.mean(0) - raw.mean(0)).mean() < 0.005 * EYES


def test_a_slow_drift_is_followed_without_lag():
    seen = follow(Tracker(), (scene((CENTRE + 0.25 * number, 1), noise=number) for number in range(40)))
    assert (seen[-1][0].points - seen[9][0].points).mean(0) == pytest.approx([7.5, 0], abs=0.3)


def test_a_face_that_leaves_is_dropped_and_keeps_its_id_over_a_short_gap():
    tracker = Tracker()
    seen = follow(tracker, [scene()] * 3 + [empty()] * 10 + [scene((CENTRE + 40, 1))] * 5)
    assert not any(seen[4:13])
    assert [face.id for face in seen[-1]] == [0]
    assert tracker.update(empty(), 1) == tracker.update(empty(), 9) == []
    assert [face.id for step in range(5) for face in tracker.update(scene(), 9.1 + step / 30)][-1] == 1


@pytest.mark.parametrize(("turn", "frames"), [(1, 5), (SMALL, 15)])
@pytest.mark.parametrize("wait", [1, 2, 3, 4, 9])
def test_a_face_that_appears_is_soon_tracked(turn, frames, wait):
    assert follow(Tracker(), [empty()] * wait + [scene((200 + 300j, turn))] * frames)[-1]


def test_one_face_wanted_is_the_largest_and_stays_so():
    first, second, third = (120 + 130j, 0.6), (480 + 130j, 0.8), (280 + 330j, 1.1)
    seen = follow(Tracker(), [scene(first, second)] * 2 + [scene(first, second, third)] * 16)
    assert max(miss(face, points_at(*second)) for (face,) in seen) < 0.05


@pytest.mark.parametrize(("speed", "size"), [(5, 0.65), (9, 0.8), (14, 0.8)])
def test_ids_last_through_a_crossing_and_are_never_shared(speed, size):
    paths = [((130 + 230j + moved, size), (510 + 250j - moved, 0.9)) for moved in range(0, 380, speed)]
    seen = follow(Tracker(max_faces=2), (scene(*heads) for heads in paths))
    assert all(len({face.id for face in faces}) == len(faces) for faces in seen)
    for faces, (behind, in_front) in ((seen[0], paths[0]), (seen[-1], paths[-1])):
        assert [face.id for face in faces] == [0, 1]
        assert max(miss(faces[0], points_at(*in_front)), miss(faces[1], points_at(*behind))) < 0.05


def test_covered_points_lose_confidence_and_the_shape_model_carries_them():
    x, y = FACE_POINTS[48:68].mean(0).astype(int)
    covered = cv2.ellipse(scene(), (x, y + 8), (int(0.5 * EYES), int(0.32 * EYES)), 10, 0, 360, (70, 90, 120), -1)
    (face,) = follow(Tracker(), [scene()] * 2 + [covered] * 10)[-1]
    assert face.point_confidence[48:68].mean() < 0.5 < 0.8 < face.point_confidence[36:48].mean()
    assert miss(face, FACE_POINTS) < 0.06


def test_inspection_is_in_the_pictures_pixels():
    tracker = Tracker()
    (face,) = tracker.locate(scene())
    inspection = tracker.inspect(scene(), face)
    assert abs(inspection.rois.mean(1) - face.points).max() < 0.03 * EYES
    assert abs(inspection.candidates[:, 0] - face.points).mean() < 0.03 * EYES
    assert 0 <= inspection.likelihoods.min() < inspection.likelihoods.max() <= 1


@pytest.mark.parametrize(
    ("name", "value"), [("max_faces", 0), ("max_faces", 1.5), ("smoothing", -1), ("smoothing", np.nan), ("model", 3)]
)
def test_a_wrong_setting_is_named(name, value):
    with pytest.raises(InputError, match=name):
        Tracker(**{name: value})


@pytest.mark.parametrize("seconds", [np.nan, np.inf, None, "1"])
def test_a_wrong_time_is_refused_and_harms_nothing(seconds):
    tracker = Tracker()
    tracker.update(scene(), 0)
    with pytest.raises(InputError, match="seconds"):
        tracker.update(scene(), seconds)
    assert [face.id for face in tracker.update(scene(), 0.1)] == [0]
