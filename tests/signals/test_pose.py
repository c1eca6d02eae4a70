import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mukam_live import InputError, Pose, Tracker
from mukam_live.datasets import read_dataset
from mukam_live.features.crop import as_pixels
from mukam_live.fitter import Fit
from mukam_live.scheme import IBUG68, IMM58, Scheme
from mukam_live.signals import SignalReader, anatomy_of
from mukam_live.signals.pose import fit_pose
from tests.acting import HEAD, Actor, film, rotation

ANGLES = st.tuples(st.floats(-50, 50), st.floats(-30, 30), st.floats(-60, 60))


def fit(points, focal, knows_lens):
    return Pose(*fit_pose(points, anatomy_of(IBUG68).solver, 1.0, focal, 0j, knows_lens))


@given(ANGLES, st.floats(-0.5, 0.5), st.floats(-0.4, 0.4))
def test_with_a_known_lens_the_pose_is_in_the_cameras_axes(angles, across, down):
    place = 5000 * np.array([across, down, 1])
    seen = HEAD.points @ rotation(*angles).T + place
    points = 5000 * seen[:, :2] / seen[:, 2:]
    pose = fit(points, 5000.0, True)
    assert pose[:3] == pytest.approx(angles, abs=1.5)
    assert pose[3:6] == pytest.approx(place, abs=100)
    assert pose.project(HEAD.points) == pytest.approx(points, abs=3)


@given(ANGLES, st.floats(-300, 300), st.floats(100, 5000))
def test_with_no_lens_the_angles_do_not_depend_on_one(angles, shift, focal):
    pose = fit(2 * HEAD.points @ rotation(*angles)[:2].T + shift, focal, False)
    assert pose[:3] == pytest.approx(angles, abs=1e-6)
    assert pose.rotation == pytest.approx(rotation(*angles), abs=1e-6)
    assert pose.scale == pytest.approx(2)
    rx, ry, rz = (cv2.Rodrigues(turn)[0] for turn in np.diag(pose.xyz_radians))
    assert rx @ ry @ rz == pytest.approx(pose.rotation, abs=1e-6)


def test_expressions_do_not_move_the_pose():
    moved = Actor().face(yaw=15, pitch=5, left=1, right=1, mouth=1, smile=1, brow=1)
    assert moved.pose[:6] == pytest.approx(Actor().face(yaw=15, pitch=5).pose[:6])


@pytest.mark.parametrize("cues", [{"mouth": 1}, {"smile": -1}, {"brow": 1}])
def test_expressions_on_video_hardly_move_the_pose(cues):
    tracker = Tracker()
    poses = [tracker.update(film(**cues) if n > 30 else film(), n / 30)[0].pose for n in range(60)]
    assert poses[-1][:3] == pytest.approx(poses[30][:3], abs=2.5)


def test_a_photo_has_a_pose_and_an_expression_but_no_events():
    (face,), (narrow,) = Tracker().locate(film(mouth=1)), Tracker(fov=30).locate(film(mouth=1))
    assert (face.expression.mouth_open > 0.6, face.events) == (True, ())
    assert face.pose.z == pytest.approx(
        90 * np.hypot(150, 160) / np.tan(np.radians(37.5)) / np.ptp(face.points[36:46, 0]), 0.05
    )
    assert narrow.pose.z / face.pose.z == pytest.approx(np.tan(np.radians(37.5)) / np.tan(np.radians(15)), 0.02)


@pytest.mark.parametrize("fov", [0, 180, float("nan"), "60"])
def test_a_wrong_field_of_view_is_refused(fov):
    with pytest.raises(InputError, match="fov"):
        Tracker(fov=fov)


def test_an_unknown_scheme_gives_none(monkeypatch):
    assert anatomy_of(Scheme("ibug68", 68)) is None
    assert anatomy_of(Scheme.from_dict(IBUG68.to_dict() | {"name": "mine"})) is anatomy_of(IBUG68)
    monkeypatch.setattr("mukam_live.tracking.tracker.anatomy_of", lambda scheme: None)
    tracker = Tracker()
    for (face,) in (tracker.locate(film()), [tracker.update(film(), n / 30) for n in range(9)][-1]):
        assert (face.pose, face.expression, face.events) == (None, None, None)


def test_imm_labels_give_signals(data):
    def read(kind):
        faces = read_dataset(sorted((data / "imm").glob(f"0?-{kind}?.jpg"))).photos
        readings = [
            SignalReader(anatomy_of(IMM58), None).read(
                as_pixels(cv2.imread(str(face.path))), face.points.copy(), Fit(None, face.points.copy(), np.ones(58), 1)
            )
            for face in faces
        ]
        return np.median([(pose.yaw, *expression[:5]) for pose, expression, _ in readings], 0)

    assert read(1)[1:] == pytest.approx((1, 1, 0, 0, 0), abs=0.15)
    assert read(2)[4] > 0.3
    assert (read(3)[0], read(4)[0]) == pytest.approx((30, -30), abs=8)
