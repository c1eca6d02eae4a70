"""A real window, on a virtual screen."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from mukam_live.app.window import probe_display
from tests.staging import read_clip

PROGRAM = """
import sys
from mukam_live import run
from tests.staging import SpotTracker, plugged_in

with plugged_in():
    on_frame = lambda frame, faces: print(flush=True)
    run(0, on_frame, tracker=SpotTracker(), window=True, record=sys.argv[1])
"""


@pytest.fixture(scope="module")
def display():
    if not (shutil.which("Xvfb") and shutil.which("xdotool")):
        pytest.skip("needs Xvfb and xdotool")
    arguments = ["Xvfb", "-displayfd", "1", "-noreset", "-nolisten", "tcp"]
    with subprocess.Popen(arguments, stdout=subprocess.PIPE, text=True) as server:
        yield f":{server.stdout.readline().strip()}"
        server.terminate()


def test_q_but_no_arrow_key_closes_the_window_and_finishes_the_recording(display, tmp_path):
    def xdotool(words):
        subprocess.run(["xdotool", *words.split()], env=environment, check=True, timeout=30)

    environment = os.environ | {"DISPLAY": display}
    arguments = [sys.executable, "-c", PROGRAM, tmp_path / "a.mp4"]
    with subprocess.Popen(arguments, env=environment, cwd=Path(__file__).parents[2], stdout=subprocess.PIPE) as app:
        try:
            xdotool("search --sync --onlyvisible --name ^mukam-live$ windowfocus --sync key --window 0 Left sleep 1")
            assert app.poll() is None
            xdotool("key q")
            frames = app.communicate(timeout=20)[0].count(b"\n")
        finally:
            app.kill()
    assert app.returncode == 0
    assert frames >= len(read_clip(tmp_path / "a.mp4")[0]) > frames / 2


@pytest.mark.skipif(sys.platform != "linux", reason="X11")
def test_a_dead_display_is_no_display(monkeypatch, tmp_path):
    monkeypatch.delenv("WAYLAND_DISPLAY", raising=False)
    monkeypatch.setenv("DISPLAY", "dead")
    assert not probe_display()()


def test_importing_the_package_is_light():
    program = """
import sys, mukam_live
assert not {"av", "cv2", "numba", "sklearn"} & set(sys.modules)
import mukam_live.cli.live, mukam_live.app
assert not {"av", "sklearn", "matplotlib", "joblib"} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", program], cwd=Path(__file__).parents[2], check=True)
