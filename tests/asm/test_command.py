"""`train --method asm`, and its model in the tracker, on real photos."""

import json

import cv2
import numpy as np
import pytest

from mukam_live import Tracker
from mukam_live.cli import main
from mukam_live.datasets import read_dataset
from mukam_live.evaluation import rmse

FIVE = [21, 13, 52, 39, 43]


def run(*words):
    return main(list(map(str, words)))


@pytest.fixture(scope="module")
def model(data, tmp_path_factory):
    path = tmp_path_factory.mktemp("asm") / "imm.npz"
    assert run("train", *data.glob("imm/?[13579]-[12]?.asf"), "--method", "asm", "--effort", 0.2, "--output", path) == 0
    return path


def test_forty_photos_fit_other_people_within_seven_pixels(data, model, tmp_path):
    assert run("evaluate", *data.glob("imm/?[02468]-[1256]?.asf"), "--model", model, "--json", tmp_path / "s.json") == 0
    scores = [face["rmse_pixels"] or 45 for face in json.loads((tmp_path / "s.json").read_text())["each_face"]]
    assert len(scores) == 80
    assert np.mean(scores) <= 7


def test_a_face_is_followed_lost_and_found_again(data, model):
    (photo,) = read_dataset([*data.glob("imm/02-1?.asf")]).photos
    image, tracker = cv2.imread(str(photo.path)), Tracker(model)
    room = cv2.resize(cv2.imread(str(min(data.glob("train/rooms/*.jpg")))), (640, 480))
    frames = [*(np.roll(image, 4 * step, 1) for step in range(16)), room, room, *[image] * 16]
    seen = [tracker.update(frame, number / 30) for number, frame in enumerate(frames)]
    assert rmse(seen[15][0].points, photo.points + np.array([60, 0])) < 8
    assert seen[16:18] == [[], []]
    assert rmse(seen[-1][0].points, photo.points) < 8


def test_five_points_need_no_scheme_file(data, tmp_path):
    photos = read_dataset(sorted(data.glob("imm/*-1?.asf"))).photos
    for photo in photos[::2]:
        (tmp_path / photo.path.name).symlink_to(photo.path)
        np.savetxt(tmp_path / f"{photo.path.stem}.pts", photo.points[FIVE] + 1, header="{", footer="}", comments="")
    assert run("train", tmp_path, "--method", "asm", "--effort", 0.2, "--output", tmp_path / "five.npz") == 0
    tracker = Tracker(tmp_path / "five.npz")
    found = [(tracker.locate(cv2.imread(str(photo.path))), photo.points[FIVE]) for photo in photos[1::2]]
    assert np.mean([rmse(faces[0].points, truth) if faces else 45 for faces, truth in found]) < 8


@pytest.mark.parametrize("options", [("--components", "lbp"), ("--method", "asm", "--backgrounds", "rooms")])
def test_an_option_of_the_other_method_is_refused(tmp_path, capsys, options):
    assert run("train", tmp_path, "--output", tmp_path / "m.npz", *options) == 1
    assert "only for --method" in capsys.readouterr().err
