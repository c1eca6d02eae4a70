"""The window's logic, on a scripted window. test_window.py opens a real one."""

import time

import cv2
import numpy as np
import pytest

from mukam_live import Key, View, run
from mukam_live.app import loop
from tests.staging import SpotTracker, plugged_in, read_clip, write_clip


class ScriptedWindow:
    """Presses one key, or none for a dot, each time it is asked after a picture has been shown."""

    closed = False

    def __init__(self, script):
        self.script, self.shown = iter(script), []

    def show(self, image):
        self.shown.append(image)

    def key(self, wait_seconds):
        time.sleep(wait_seconds)
        return next(self.script, "") if self.shown else ""

    def __enter__(self):
        return self

    def __exit__(self, *error):
        pass


@pytest.fixture
def play(monkeypatch, tmp_path):
    def play(source, script, **options):
        window = ScriptedWindow(script)
        monkeypatch.setattr(loop, "Window", lambda: window)
        with plugged_in():
            return run(source, tracker=SpotTracker(), window=True, **options), window.shown

    monkeypatch.setattr(loop, "probe_display", lambda: lambda: True)
    monkeypatch.chdir(tmp_path)
    return play


def spot_side(image):
    middle = image[image.shape[0] * 30 // 64, :, 2]
    return "left" if np.argmax(middle > 200) < len(middle) / 2 else "right"


def has_mark(image):
    return (image[:40, -80:] == (60, 60, 255)).all(axis=2).any()


def test_only_a_cameras_preview_is_mirrored(play, tmp_path):
    _, shown = play(0, "sq", record="a.mp4")
    (snapshot,) = tmp_path.glob("*.png")
    assert spot_side(shown[0]) == "right"
    assert spot_side(read_clip("a.mp4")[1][0]) == spot_side(cv2.imread(str(snapshot))) == "left"
    assert spot_side(play("a.mp4", "q")[1][0]) == "left"


def test_keys_record_under_fresh_names_with_a_mark(play):
    summary, shown = play(0, "r...r.r..rss\x1b")
    assert [has_mark(image) for image in shown[:8]] == [False, True, True, True, True, False, False, True]
    assert [len(read_clip(path)[0]) for path in summary.written[:2]] == [4, 3]
    assert len(set(summary.written)) == 4


def test_a_file_plays_at_its_own_speed_and_loses_nothing_to_a_pause(play, tmp_path):
    clip = write_clip(tmp_path / "a.mp4", np.arange(11) / 25)
    assert play(clip, "")[0].seconds > 0.39
    summary, _ = play(clip, ". ............ ")
    assert (summary.frames, summary.seconds > 0.7) == (11, True)


def test_a_pause_does_not_stop_a_cameras_recording(play):
    _, shown = play(0, " .....q", record="a.mp4")
    assert len(read_clip("a.mp4")[0]) == 7
    assert np.array_equal(shown[0][60:], shown[-1][60:])


def test_closing_the_window_finishes_the_recording(play, monkeypatch):
    monkeypatch.setattr(ScriptedWindow, "closed", property(lambda window: len(window.shown) == 4))
    assert play(0, "", record="a.mp4")[0].frames == len(read_clip("a.mp4")[0]) == 4


def test_help_and_inspection_come_and_go(play):
    plain, helped, _, inspected, last = (image[60:] for image in play(0, " hhii.q")[1][1:6])
    assert not np.array_equal(plain, helped)
    assert inspected.shape != plain.shape
    assert np.array_equal(plain, last)


def test_a_view_that_hides_the_camera_never_shows_it(play):
    class Puppet(View):
        shows_camera = shows_text = False

        def picture(self, frame, faces, mirrored):
            return np.full((480, 640, 3), 128, np.uint8)

        def keys(self):
            return {"x": Key("wave", lambda: pressed.append("x"))}

    pressed = []
    summary, shown = play(0, "irs.h xyq", view=Puppet(), keys={"y": Key("more", lambda: pressed.append("y"))})
    snapshot, recording = summary.written
    assert pressed == ["x", "y"]
    assert np.ptp([*shown, cv2.imread(str(snapshot))]) == np.ptp(read_clip(recording)[1]) == 0
