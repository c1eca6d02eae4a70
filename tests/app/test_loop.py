import time

import cv2
import numpy as np
import pandas as pd
import pytest

from mukam_live import OutputError, View, run
from mukam_live.media.camera import Camera
from mukam_live.outputs.pictures import write_picture
from tests.staging import FakeCapture, SpotTracker, plugged_in, read_clip, spot_image, write_clip


@pytest.fixture
def clip(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    images = [spot_image(index) for index in range(10)]
    images[4][:] = 60
    return write_clip(tmp_path / "clip.mp4", np.arange(10) / 25, images)


def is_annotated(image):
    return (image[..., 1].astype(int) - image[..., 2]).max() > 60


def test_a_file_goes_to_every_output(clip):
    class Counter(list):
        def write(self, frame, faces):
            self.append(len(faces))

    sink = Counter()
    summary = run(clip, tracker=SpotTracker(), sinks=[sink], record="a.mp4", record_raw="raw.mkv", export="a.csv")
    found = [1, 1, 1, 1, 0, 1, 1, 1, 1, 1]
    assert sink == pd.read_csv("a.csv").success.tolist() == found
    assert [is_annotated(image) for image in read_clip("a.mp4")[1]] == found
    assert [is_annotated(image) for image in read_clip("raw.mkv")[1]] == [False] * 10
    assert (summary.frames, summary.frames_with_faces, len(summary.written)) == (10, 9, 3)


def test_returning_false_stops(clip):
    assert run(clip, lambda frame, faces: frame.number < 3, tracker=SpotTracker()).frames == 3


def test_an_error_in_the_callback_still_finishes_the_outputs(clip):
    with pytest.raises(ZeroDivisionError):
        run(clip, lambda frame, faces: 1 / (frame.number - 6), tracker=SpotTracker(), record="a.mp4", export="a.csv")
    assert len(read_clip("a.mp4")[0]) == len(pd.read_csv("a.csv")) == 6


def test_a_view_replaces_the_recorded_picture(clip):
    class Plain(View):
        def picture(self, frame, faces, mirrored):
            return np.zeros((32, 32, 3), np.uint8)

    run(clip, tracker=SpotTracker(), view=Plain(), record="a.mp4")
    assert np.array(read_clip("a.mp4")[1]).max() < 5


@pytest.mark.parametrize(
    ("outputs", "cause"),
    [
        ({"record": "a.avi"}, "must end in"),
        ({"record": "nowhere/a.mp4"}, "no folder"),
        ({"record": "clip.mp4"}, "is the source"),
        ({"record": "a.mp4", "record_raw": "./a.mp4"}, "two outputs"),
        ({"record": "a" * 300 + ".mp4"}, "too long"),
    ],
)
def test_every_output_is_checked_before_any_is_touched(clip, outputs, cause):
    clip.with_name("a.csv").write_text("precious")
    with pytest.raises(OutputError, match=cause):
        run(clip, tracker=SpotTracker(), export="a.csv", overwrite=True, **outputs)
    assert clip.with_name("a.csv").read_text() == "precious"
    assert len(list(clip.parent.iterdir())) == 2


def test_a_slow_tracker_and_a_stall_leave_the_recording_true_to_the_clock(tmp_path, monkeypatch):
    class Slow(SpotTracker):
        def update(self, image, seconds):
            time.sleep(0.08)
            return self.locate(image)

    class Unplugged(FakeCapture):
        def read(self):
            return super().read() if self.reads < 20 else (False, None)

    monkeypatch.setattr(Camera, "stall_seconds", 0.3)
    outputs = {"record": tmp_path / "a.mp4", "export": tmp_path / "a.csv"}
    with plugged_in(Unplugged, FakeCapture) as opened:
        summary = run(0, lambda frame, faces: frame.seconds < 1.5, tracker=Slow(), **outputs)
    table = pd.read_csv(outputs["export"])
    assert len(opened) == 2
    assert summary.skipped == table.frame.max() - len(table) > 5
    assert read_clip(outputs["record"])[0] == pytest.approx(table.timestamp.to_numpy(), abs=0.001)
    assert table.timestamp.to_numpy() == pytest.approx(table.unix_time.to_numpy() - table.unix_time[0], abs=0.05)


def test_photos_are_recorded_as_pictures(tmp_path):
    (folder := tmp_path / "photos").mkdir()
    for name in ("a.png", "顔.bmp"):
        write_picture(folder / name, spot_image(0, (97, 65)))
    run(folder, tracker=SpotTracker(), record=tmp_path / "out")
    run(folder / "a.png", tracker=SpotTracker(), record=tmp_path / "one.png")
    for name in ("out/a.png", "out/顔.bmp", "one.png"):
        image = cv2.imdecode(np.fromfile(tmp_path / name, np.uint8), cv2.IMREAD_COLOR)
        assert (image.shape, is_annotated(image)) == ((65, 97, 3), True)
    for record, overwrite, cause in (
        ("out", False, "exists"),
        ("photos", True, "the source"),
        ("a.mp4", True, "folder"),
    ):
        with pytest.raises(OutputError, match=cause):
            run(folder, tracker=SpotTracker(), record=tmp_path / record, overwrite=overwrite)
