import json

import cv2
import numpy as np
import pytest

import mukam_live
from mukam_live.cli import cameras, live, main
from mukam_live.media import sample
from mukam_live.media.camera import Device
from tests.staging import SpotTracker, plugged_in, write_clip


@pytest.fixture(autouse=True)
def bare_machine(monkeypatch, tmp_path):
    """No camera, no display, and a short sample."""
    monkeypatch.setitem(vars(mukam_live), "Tracker", SpotTracker)
    monkeypatch.setattr("mukam_live.app.loop.probe_display", lambda: lambda: False)
    monkeypatch.setattr(live, "list_cameras", list)
    monkeypatch.setattr(sample, "_SECONDS", 0.2)
    monkeypatch.chdir(tmp_path)
    with plugged_in(devices=[]):
        yield


def test_with_no_camera_the_sample_plays(capfd):
    assert main([]) == 0
    output, messages = capfd.readouterr()
    no_camera, no_display, summary = messages.splitlines()
    assert (output, "sample" in no_camera, "no display" in no_display, "6 frames" in summary) == ("", True, True, True)


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("--export a.csv", "no camera"),
        ("--record-raw a.mp4", "no camera"),
        ("0", "no camera 0"),
        ("--camera logi", "no camera 'logi'"),
        ("gone.mp4", "gone.mp4: No such file"),
        ("sample --export a.xls", "must end in .csv or .jsonl"),
        ("sample --camera logi", "not both"),
        ("sample --fps 0", "only of a camera"),
        ("sample --faces 0", "--faces must be from 1"),
        ("--fps nan 0", "above 0"),
    ],
)
def test_a_fault_is_one_line_and_writes_nothing(capfd, tmp_path, words, cause):
    assert main(words.split()) == 1
    (message,) = capfd.readouterr().err.splitlines()
    assert cause in message
    assert not list(tmp_path.iterdir())


def test_a_usage_error_does_not_echo_a_password(capfd):
    with pytest.raises(SystemExit, match="2"):
        main(["sample", "rtsp://me:hunter2@camera/"])
    assert "unrecognized arguments: rtsp://camera/" in capfd.readouterr().err


def test_standard_output_holds_only_results(capfd, tmp_path):
    write_clip(tmp_path / "a.mp4", np.arange(5) / 25)
    assert main(["a.mp4", "--export", "-"]) == 0
    assert [json.loads(line)["frame"] for line in capfd.readouterr().out.splitlines()] == [1, 2, 3, 4, 5]


def test_overwrite_and_settings(tmp_path):
    words = ["sample", "--no-window", "--export", "a.csv", "--faces", "3", "--smoothing", "0"]
    assert [main(words), main(words), main([*words, "--overwrite"])] == [0, 1, 0]
    sidecar = json.loads((tmp_path / "a.csv.json").read_text())
    assert (sidecar["settings"]["max_faces"], sidecar["settings"]["smoothing"], sidecar["frames"]) == (3, 0, 6)


def test_cameras_are_listed_by_name(capfd, monkeypatch):
    monkeypatch.setattr(cameras, "list_cameras", lambda: [Device(0, "Built-in"), Device(2, "C920")])
    assert main(["cameras"]) == 0
    assert capfd.readouterr().out == "0  Built-in\n2  C920\n"


def test_a_jfif_is_a_photo_and_a_trailing_slash_is_a_folder(tmp_path):
    (tmp_path / "a.JFIF").write_bytes(cv2.imencode(".jpg", sample.sample_image(0))[1])
    assert main(["a.JFIF", "--record", "new/"]) == 0
    assert cv2.imread("new/a.JFIF").shape == (480, 640, 3)


def test_a_subfolder_named_like_a_photo_is_no_damage(tmp_path):
    (tmp_path / "photos/old.jpg").mkdir(parents=True)
    cv2.imwrite("photos/a.jpg", sample.sample_image(0))
    assert main(["photos", "--export", "a.csv"]) == 0
    assert json.loads((tmp_path / "a.csv.json").read_text())["source_damaged"] is False
