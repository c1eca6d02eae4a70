"""Staged video through the real tracker, then the finer points on exact landmarks."""

import runpy
import sys
from pathlib import Path

import cv2
import numpy as np
import pytest

from mukam_live import Tracker
from tests.acting import PARTS, Actor, bump, film, kinds
from tests.staging import write_clip


def swings(seconds, count, degrees):
    return round(degrees * np.sin(np.pi * np.clip((seconds - 1) / 0.3, 0, count)) / 3) * 3


def eyes(amount):
    return {"left": amount, "right": amount}


SCENES = {
    "blink": lambda t: eyes(bump(t, 1, 0.25)),
    "long_blink blink": lambda t: eyes(bump(t, 1, 1.1)),
    "wink_left": lambda t: {"left": bump(t, 1, 0.5)},
    "wink_right": lambda t: {"right": bump(t, 1, 1.1)},
    "mouth_open mouth_close": lambda t: {"mouth": bump(t, 1, 0.7)},
    "smile": lambda t: {"smile": bump(t, 1, 0.8) - 1},
    "brow_raise": lambda t: {"brow": 1.4 * bump(t, 1, 0.7)},
    "nod": lambda t: {"pitch": -swings(t, 1, 15)},
    "shake": lambda t: {"yaw": swings(t, 4, 15)},
}


@pytest.fixture(scope="module")
def tracker():
    return Tracker()


def watch(tracker, picture_at, fps=30, seconds=2.6):
    tracker.reset()
    return [face for time in np.arange(0, seconds, 1 / fps) for face in tracker.update(picture_at(time), time)]


@pytest.mark.parametrize("fps", [15, 30, 60])
@pytest.mark.parametrize("expected", SCENES)
def test_each_event_fires_exactly_once(tracker, expected, fps):
    assert kinds(watch(tracker, lambda t: film(**SCENES[expected](t)), fps)) == expected.split()


def test_a_blink_is_told_by_the_time_the_eyes_are_open(tracker):
    (event,) = [event for face in watch(tracker, lambda t: film(**SCENES["blink"](t))) for event in face.events]
    assert 1 < event.seconds <= 1.25 + 1 / 30


@pytest.mark.parametrize("length", [0.25, 1.0])
def test_a_hidden_eye_fires_nothing(tracker, length):
    faces = watch(tracker, lambda t: film(cover=1 < t < 1 + length))
    assert (len(faces) > 70, kinds(faces)) == (True, [])


def test_a_face_lost_in_the_middle_of_a_blink_fires_nothing(tracker):
    faces = watch(tracker, lambda t: 0 * film() if 1.15 < t < 1.5 else film(**eyes(bump(t, 1, 0.4))))
    assert ({face.id for face in faces}, len(faces) < 70, kinds(faces)) == ({0}, True, [])


def test_calibration_outlasts_a_short_gap_but_not_a_new_id(tracker):
    def last_face(gap):
        return watch(tracker, lambda t: film(smile=-1) if t < 1 else film() * (t > 1 + gap), 15, 2.5 + gap)[-1]

    same, new = last_face(0.4), last_face(2.5)
    assert (same.id, same.expression.smile > 0.55, new.id, new.expression.smile < 0.25) == (0, True, 1, True)


def test_the_example_reacts_to_a_blink(tmp_path, monkeypatch, capsys):
    times = np.arange(50) / 30
    images = [cv2.cvtColor(film(**SCENES["blink"](time)), cv2.COLOR_GRAY2BGR) for time in times]
    monkeypatch.setattr(sys, "argv", ["blink.py", str(write_clip(tmp_path / "blink.mp4", times, images))])
    runpy.run_path(str(Path(__file__).parents[2] / "examples" / "blink.py"))
    (line,) = capsys.readouterr().out.splitlines()
    assert line.startswith("blink at 1.")


def act(script, seconds=4):
    actor = Actor()
    return kinds(actor.face(**script(time)) for time in np.arange(0, seconds, 1 / 30))


@pytest.mark.parametrize(
    ("script", "expected"),
    [
        (lambda t: eyes(bump(t, 1, 0.2) + bump(t, 1.2, 0.2)), ["blink", "blink"]),
        (lambda t: eyes(0.45 * bump(t, 1, 2)), []),
        (lambda t: eyes(bump(t, -1, 1.3)), []),
        (lambda t: {"pitch": swings(t, 6, 9)}, ["nod"]),
        (lambda t: {"pitch": -20 * bump(t, 1, 2, ramp=0.3)}, []),
        (lambda t: {"yaw": 30 * bump(t, 1, 0.7, ramp=0.3)}, []),
        (lambda t: {"yaw": 25 * np.sin(t), "pitch": 10 * np.cos(1.5 * t)}, []),
        (lambda t: {"yaw": swings(t, 4, 20), "pitch": swings(t, 4, 6)}, ["shake"]),
        (lambda t: {"mouth": 0.2 + 0.2 * np.sin(24 * t)}, []),
        (lambda t: {"mouth": bump(t, 1, 1), "hidden": PARTS["mouth"] if 1 < t < 2 else ()}, []),
    ],
    ids=["double blink", "lowered gaze", "arrives blinking", "nodding on", "looks down", "glances aside",
         "looks about", "slanting shake", "talks", "hidden mouth"],
)  # fmt: skip
def test_everyday_movements(script, expected):
    assert act(script) == expected


def test_real_blinks(tracker, data):
    video = cv2.VideoCapture(str(data / "test/blinks/000003M_FNN.mp4"))
    images = [video.read()[1] for _ in range(120)]
    events = [event for face in watch(tracker, lambda t: images[round(30 * t)], 30, 3.9) for event in face.events]
    assert [event.kind for event in events] == ["blink", "blink"]
    assert [30 * event.seconds for event in events] == pytest.approx([29, 87], abs=4)
