import shutil

import numpy as np
import pytest

from mukam_live import Tracker
from mukam_live.cli import main
from mukam_live.datasets import read_dataset, read_grey
from mukam_live.model_file.model import load_model
from mukam_live.mukam.appearance import DESCRIBED, EVIDENCE, PLACE_UNIT
from mukam_live.mukam.view import CENTRE
from mukam_live.mukam.voter import Ballot
from mukam_live.training.mukam.pupil import Pupil, packed
from tests.tracking.scenes import empty, follow

KEPT = [0, 8, 16, 19, 24, 30, 36, 39, 42, 45, 48, 51, 54, 57]


@pytest.fixture(scope="module")
def photos(data):
    return read_dataset([data / "train/300w"]).photos[-300:]


@pytest.fixture(scope="module")
def folder(photos, tmp_path_factory):
    """60 photos in a scheme of the user's own, and one with no label."""
    folder = tmp_path_factory.mktemp("own")
    for photo in photos[:60]:
        shutil.copy(photo.path, folder)
        lines = "\n".join(f"{x + 1} {y + 1}" for x, y in photo.points[KEPT])
        (folder / f"{photo.path.stem}.pts").write_text(f"version: 1\nn_points: {len(KEPT)}\n{{\n{lines}\n}}\n")
    shutil.copy(photos[60].path, folder)
    return folder


def test_a_model_of_a_users_own_scheme_tracks_new_faces(folder, photos, tmp_path, capsys):
    command = ["train", str(folder), "--effort", "0.3", "--output"]
    assert main([*command, str(tmp_path / "own.npz")]) == 0
    messages = capsys.readouterr().err
    assert "1 photos skipped" in messages
    assert "without mirror images" in messages

    tracker, errors = Tracker(tmp_path / "own.npz"), []
    for photo in photos[-40:]:
        truth = photo.points[KEPT]
        misses = [np.linalg.norm(face.points - truth, axis=1).mean() for face in tracker.locate(read_grey(photo.path))]
        errors.append(min(misses, default=np.inf) / np.linalg.norm(truth[9] - truth[6]))
    assert np.median(errors) < 0.065
    image = read_grey(photos[-40 + int(np.argmin(errors))].path)
    seen = follow(tracker, [image, np.roll(image, 5, 1), np.resize(empty()[:, :, 0], image.shape)])
    assert [len(faces) for faces in seen] == [1, 1, 0]


def test_training_gives_the_same_file_on_any_number_of_cores(folder, tmp_path, monkeypatch):
    for cores in "12":
        monkeypatch.setenv("LOKY_MAX_CPU_COUNT", cores)
        assert main(["train", str(folder), "--effort", "0.01", "--output", str(tmp_path / f"{cores}.npz")]) == 0
    assert load_model(tmp_path / "1.npz").sha256 == load_model(tmp_path / "2.npz").sha256


@pytest.mark.parametrize(
    ("output", "cause"), [("there.npz", "exists"), ("model.pkl", ".npz"), ("nowhere/model.npz", "no folder")]
)
def test_the_output_is_checked_before_the_work(tmp_path, capsys, output, cause):
    (tmp_path / "there.npz").write_text("mine")
    assert main(["train", str(tmp_path), "--output", str(tmp_path / output)]) == 1
    assert cause in capsys.readouterr().err
    assert (tmp_path / "there.npz").read_text() == "mine"


def test_a_voter_learns_a_joint_rule_and_ships_it_in_eight_bits():
    rng = np.random.default_rng(0)
    evidence = rng.normal(0, 0.08, (3020, 3, EVIDENCE)).astype(np.float32)
    offsets = 20 * np.roll(evidence[:, :, :2], 1, axis=1)  # Only its neighbour knows where a landmark is.
    pupil = Pupil(3, 64, 2.5, 0.0, 3000, rng)
    for seen, offset in zip(evidence[:3000], offsets, strict=False):
        pupil.remember(packed(seen), offset, np.array([True, True, False]))
    for step in range(600):
        pupil.study(5e-3 * (1 - step / 600), 1.0)

    ballot = Ballot(pupil.voter(), np.zeros((3, 2)))
    for unseen, offset in zip(evidence[3000:], offsets[3000:], strict=True):
        ballot.vote(unseen)
        places = CENTRE + PLACE_UNIT * unseen[:, DESCRIBED : DESCRIBED + 2]
        assert ballot.targets - places == pytest.approx(offset, abs=0.6)
        assert (ballot.point_confidence > 0.5).tolist() == [True, True, False]
