import logging
import threading
import time
from itertools import islice

import numpy as np
import pytest

from mukam_live import SourceError, open_source
from mukam_live.media import camera
from mukam_live.media.camera import Camera, Device
from tests.staging import FakeCapture, plugged_in, spot_image

DEVICES = [Device(0, "Built-in Cam"), Device(2, "Logitech C920"), Device(4, "Logitech Brio")]


@pytest.fixture
def impatient(monkeypatch):
    monkeypatch.setattr(Camera, "stall_seconds", 0.3)
    monkeypatch.setattr(camera, "FIRST_PICTURE_SECONDS", 0.3)


class Failing(FakeCapture):
    def read(self):
        return super().read() if self.reads < 5 else (False, None)


class Repeating(FakeCapture):
    def picture(self):
        return spot_image(min(self.reads, 5))


@pytest.fixture
def blocking():
    class Blocking(FakeCapture):
        def read(self):
            if self.reads >= 5:
                release.wait()
            return super().read()

    release = threading.Event()
    yield Blocking
    release.set()


class Busy(FakeCapture):
    def isOpened(self):  # noqa: N802
        return False


def test_a_slow_reader_gets_the_newest_frame_and_sees_the_drops():
    with plugged_in() as opened, open_source() as source:
        frames = iter(source)
        first = next(frames)
        time.sleep(0.5)
        reads, second = opened[0].reads, next(frames)
    assert (first.number, first.seconds) == (1, 0)
    assert np.nonzero(second.image[30, :, 0] == 255)[0][0] - 16 >= reads - 2
    assert second.number > 5
    assert second.seconds == pytest.approx(second.unix_time - first.unix_time, abs=0.05)
    assert opened[0].released


def test_the_first_opening_is_on_the_callers_thread():
    class Noting(FakeCapture):
        def isOpened(self):  # noqa: N802
            self.thread = threading.current_thread()
            return True

    with plugged_in(Noting) as opened, open_source(0):
        assert opened[0].thread is threading.current_thread()


def test_a_large_mode_asks_for_mjpg():
    with plugged_in(), open_source(size=(1280, 720), fps=30) as source:
        assert source.mode == {"width": 1280, "height": 720, "fps": 30, "format": "MJPG"}


def test_a_mode_that_is_not_granted_is_reported(caplog):
    with plugged_in(), open_source(size=(320, 240)):
        assert caplog.record_tuples[-1][1:] == (
            logging.WARNING,
            "camera 0 (Fake Cam): 96x64 at 30 fps, YUYV, not the mode asked for",
        )


@pytest.mark.parametrize(("choice", "index"), [({"camera": "c920"}, 2), ({"source": "4"}, 4), ({}, 0)])
def test_choosing_a_camera(choice, index):
    with plugged_in(devices=DEVICES) as opened, open_source(**choice):
        assert opened[0].index == index


@pytest.mark.parametrize(
    ("choice", "message"),
    [
        ({"camera": "logi"}, "several.*C920.*Brio"),
        ({"camera": "x"}, "no camera 'x'.*Built-in"),
        ({"source": 1}, "no camera 1"),
    ],
)
def test_a_wrong_choice_lists_the_cameras(choice, message):
    with plugged_in(devices=DEVICES), pytest.raises(SourceError, match=message):
        open_source(**choice)


@pytest.mark.usefixtures("impatient")
@pytest.mark.parametrize("behaviour", [Busy, type("Mute", (FakeCapture,), {"read": lambda self: (False, None)})])
def test_a_busy_camera_says_so(behaviour):
    with plugged_in(behaviour) as opened, pytest.raises(SourceError, match="busy in another program"):
        open_source(0)
    assert opened[0].released


def test_a_forbidden_camera_says_so(monkeypatch):
    monkeypatch.setattr(camera.os, "access", lambda path, mode: False)
    with plugged_in(Busy, devices=[Device(0, "Cam", "/dev/null")]), pytest.raises(SourceError, match="no permission"):
        open_source(0)


@pytest.mark.usefixtures("impatient")
@pytest.mark.parametrize("behaviour", [Failing, Repeating])
def test_an_unplugged_camera_is_reopened_and_gives_no_false_frames(caplog, behaviour):
    with plugged_in(behaviour, Busy, FakeCapture) as opened, open_source(0) as source:
        frames = list(islice(source, 10))
    assert [capture.released for capture in opened] == [True] * 3
    assert len({frame.image.tobytes() for frame in frames[:4]}) == 4
    assert np.diff([frame.seconds for frame in frames]).max() > 0.7
    assert [message.split(") ")[1] for message in caplog.messages] == [
        "stopped sending pictures; reopening it",
        "is back",
    ]


def test_a_blocked_read_is_noticed_within_two_seconds(caplog, blocking):
    with plugged_in(blocking, FakeCapture), open_source(0) as source:
        frames = list(islice(source, 8))
    noticed = caplog.records[0].created
    assert noticed - max(frame.unix_time for frame in frames if frame.unix_time < noticed) < 2
    assert frames[-1].unix_time > noticed


def test_quitting_does_not_wait_for_a_blocked_read(blocking):
    with plugged_in(blocking) as opened, open_source(0) as source:
        while opened[0].reads < 5:
            time.sleep(0.05)
        assert None in islice(source.poll(), 3)
        time.sleep(0.1)
    assert source._reader.is_alive()


@pytest.mark.usefixtures("impatient")
def test_a_truly_still_picture_is_delivered():
    still = type("Still", (FakeCapture,), {"picture": lambda self: spot_image(0)})
    with plugged_in(still) as opened, open_source(0) as source:
        assert len(list(islice(source, 20))) == 20
    assert len(opened) == 2


@pytest.mark.usefixtures("impatient")
def test_the_same_camera_is_reopened_when_its_index_changes():
    devices = [Device(0, "Mine")]
    with plugged_in(Failing, FakeCapture, devices=devices) as opened, open_source(0) as source:
        devices[:] = [Device(0, "Another"), Device(3, "Mine")]
        list(islice(source, 8))
    assert [capture.index for capture in opened] == [0, 3]
