"""What is left when the program is killed or interrupted, or the disk fills."""

import json
import signal
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from mukam_live import OutputError, run
from tests.staging import SpotTracker, read_clip, write_clip

resource = pytest.importorskip("resource")

# The encoder is slow, so its queue is full when the signal comes.
SIGNALLED_AT_THREE_SECONDS = """
import os, sys, time
from mukam_live import run
from mukam_live.outputs.encoder import Encoder
from tests.staging import SpotTracker

write = Encoder.write
Encoder.write = lambda *arguments: time.sleep(0.003) or write(*arguments)
clip, video, export, number = sys.argv[1:]
on_frame = lambda frame, faces: frame.number == 76 and os.kill(os.getpid(), int(number)) or True
run(clip, on_frame, tracker=SpotTracker(), record=video, export=export)
"""


@pytest.fixture(scope="module")
def clips(tmp_path_factory):
    folder = tmp_path_factory.mktemp("clips")
    noise = list(np.random.default_rng(0).integers(0, 255, (125, 64, 96, 3), np.uint8))
    sounds = {
        "silent": None,
        "sound": ("aac", 44100, 0, 5, 1),
        "short sound": ("mp2", 44100, 0, 1, 0.5),
        "late sound": ("aac", 44100, 4, 5, 4.5),
    }
    return {
        name: write_clip(folder / f"{name}.mkv", np.arange(125) / 25, noise, sound=sound)
        for name, sound in sounds.items()
    }


def signalled(clip, video, export, number):
    arguments = [sys.executable, "-c", SIGNALLED_AT_THREE_SECONDS, clip, video, export, str(int(number))]
    return subprocess.run(arguments, cwd=Path(__file__).parents[2], capture_output=True).returncode


def whole_rows(export):
    text = export.read_text()
    assert text.endswith("\n")
    assert len({line.count(",") for line in text.splitlines()}) == 1
    return len(text.splitlines()) - 1


@pytest.mark.parametrize(
    ("clip", "name"),
    [("silent", "a.mp4"), ("sound", "a.mp4"), ("late sound", "a.mp4"), ("short sound", "a.mkv"), ("sound", "a.webm")],
)
def test_a_kill_loses_under_half_a_second(tmp_path, clips, clip, name):
    assert signalled(clips[clip], tmp_path / name, tmp_path / "a.csv", signal.SIGKILL) == -signal.SIGKILL
    assert whole_rows(tmp_path / "a.csv") == 76
    assert 76 - len(read_clip(tmp_path / name)[0]) <= 0.5 * 25


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupt_finishes_both_files(tmp_path, clips, number):
    assert signalled(clips["sound"], tmp_path / "a.mp4", tmp_path / "a.csv", number) == -signal.SIGINT
    assert whole_rows(tmp_path / "a.csv") == len(read_clip(tmp_path / "a.mp4")[0]) == 76
    assert not json.loads((tmp_path / "a.csv.json").read_text())["complete"]


def run_with_room(size, clip, **outputs):
    """The last frame tracked before a file reached `size` bytes."""
    numbers = []
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, limits[1]))
    try:
        with pytest.raises(OutputError, match=r"cannot write .*too large"):
            run(clip, lambda frame, faces: numbers.append(frame.number), tracker=SpotTracker(), **outputs)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    return numbers[-1]


@pytest.mark.parametrize("name", ["a.mp4", "a.mkv"])
@pytest.mark.parametrize("missing_bytes", [100_000, 500])
def test_a_full_disk_leaves_a_playable_video(tmp_path, clips, name, missing_bytes):
    run(clips["sound"], tracker=SpotTracker(), record=tmp_path / f"whole-{name}")
    room = (tmp_path / f"whole-{name}").stat().st_size - missing_bytes
    tracked = run_with_room(room, clips["sound"], record=tmp_path / name, export=tmp_path / "a.csv")
    assert tracked - len(read_clip(tmp_path / name)[0]) <= 0.5 * 25
    assert whole_rows(tmp_path / "a.csv") >= tracked
    assert not json.loads((tmp_path / "a.csv.json").read_text())["complete"]


def test_a_full_disk_leaves_whole_rows(tmp_path, clips):
    assert run_with_room(20_001, clips["silent"], export=tmp_path / "a.csv") == whole_rows(tmp_path / "a.csv")
