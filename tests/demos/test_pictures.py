import ast
from pathlib import Path

import cv2
import numpy as np
import pytest

import mukam_live
from mukam_live import Event, Frame, View, demos
from mukam_live.app import loop
from mukam_live.cli import main
from mukam_live.demos.puppet import KEY_GREEN
from tests.acting import Actor, film, posed
from tests.app.test_preview import ScriptedWindow
from tests.staging import read_clip, write_clip

GREY = Frame(np.full((480, 640, 3), 128, np.uint8), 0.0)


def test_demos_use_only_the_public_api():
    for file in Path(demos.__file__).parent.glob("*.py"):
        for node in ast.walk(ast.parse(file.read_text())):
            if isinstance(node, ast.ImportFrom) and node.module.startswith("mukam_live"):
                is_public = node.module == "mukam_live" and {name.name for name in node.names} <= {*mukam_live.__all__}
                assert is_public or node.module.startswith("mukam_live.demos."), file


@pytest.mark.parametrize("mirrored", [False, True])
@pytest.mark.parametrize("angles", [{}, {"yaw": 25, "roll": 20}, {"yaw": -20, "pitch": -15}])
def test_the_mask_covers_the_eyes_and_not_the_mouth(angles, mirrored):
    face = Actor().face(**angles)
    picture = demos.Mask().picture(GREY, [face], mirrored)[:, :: -1 if mirrored else 1]
    x, y = face.points[[38, 43, 48, 54]].round().astype(int).T
    assert (picture[y, x] != 128).any(1).tolist() == [True, True, False, False]


@pytest.mark.parametrize("cue", ["yaw", "pitch", "roll", "left", "right", "mouth", "smile", "brow"])
def test_the_puppet_follows_each_signal(cue):
    actor = Actor()
    faces = actor.hold(1)[-1], actor.face(**{cue: 10 if cue in ("yaw", "pitch", "roll") else 1})
    before, after = (demos.Puppet().picture(GREY, [face], False) for face in faces)
    columns = np.nonzero((before != after).any(2))[1]
    assert len(columns) > 1000
    assert {"left": columns.mean() > 520, "right": columns.mean() < 440}.get(cue, True)


def has_camera_pixels(image):
    """The staged camera sees only in magenta, which the puppet does not use."""
    blue, green, red = image.reshape(-1, 3).T.astype(int)
    return ((abs(blue - red) < 20) & (red - green > 70)).mean() > 0.001


@pytest.mark.parametrize("clean", [[], ["--clean"]])
def test_the_puppet_never_shows_the_camera(monkeypatch, tmp_path, clean):
    greys = [film()] * 8 + [np.full_like(film(), 200)] * 4
    clip = write_clip(tmp_path / "in.mkv", np.arange(12) / 30, [np.dstack([g, g // 4, g]) for g in greys])
    window = ScriptedWindow("")
    monkeypatch.setattr(loop, "Window", lambda: window)
    monkeypatch.setattr(loop, "probe_display", lambda: lambda: True)
    monkeypatch.setattr(loop.Preview, "refresh", press_every_key(loop.Preview.refresh))
    monkeypatch.chdir(tmp_path)
    assert main([str(clip), "--demo", "puppet", *clean, "--record", "fox.mp4", "--record-raw", "raw.mkv"]) == 0
    saved = [cv2.imread(str(file)) for file in tmp_path.glob("*.png")]
    recorded = [image for file in tmp_path.glob("*.mp4") for image in read_clip(file)[1]]
    assert min(len(saved), len(recorded), len(window.shown)) > 0
    assert not any(map(has_camera_pixels, saved + recorded + window.shown))
    assert all(map(has_camera_pixels, read_clip(tmp_path / "raw.mkv")[1]))
    assert all((image[:40] == KEY_GREEN).all() for image in window.shown) == bool(clean)


def press_every_key(refresh):
    """On one frame with a face and one without: every key that there is, but pause and quit."""

    def pressing(preview):
        if preview._shown and preview._shown[0].number in (7, 11):
            for character, key in preview._keys.items():
                if character not in " q":
                    key.action()
                    refresh(preview)
        refresh(preview)

    return pressing


@pytest.mark.parametrize("words", ["--clean", "--demo mask --mouse", "--osc nowhere"])
def test_options_that_cannot_work_are_refused(capfd, words):
    assert main(["sample", "--no-window", *words.split()]) == 1
    assert len(capfd.readouterr().err.splitlines()) == 1


def test_the_overlay_shows_axes_and_meters_and_an_event_for_a_moment():
    view, face = View(), posed()
    plain = view.picture(GREY, [face], False)
    assert (plain != mukam_live.draw(GREY.image, [posed(pose=None)])).any()
    assert (plain != mukam_live.draw(GREY.image, [posed(expression=None)])).any()
    shown = []
    for seconds, seen in ((1.0, posed(events=(Event("nod", 1.0),))), (1.5, face), (2.0, face)):
        view.update(Frame(GREY.image, seconds), [seen])
        shown.append((view.picture(GREY, [seen], False) != plain).any())
    assert shown == [True, True, False]
