"""pynput on a virtual screen, with xdotool as the hand."""

import importlib.util
import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.app.test_window import display  # noqa: F401

PROGRAM = """
import subprocess
from mukam_live.demos.mouse import RealMouse
from mukam_live.demos.steering import Step

def xdotool(*words):
    return subprocess.check_output(["xdotool", *words], text=True).split()[:2]

xdotool("mousemove", "300", "200")
mouse = RealMouse()
for move in (20 + 10j, -9000, 20):  # Into the screen's edge and out again.
    mouse.follow(Step(0, move))
print(mouse.armed, *xdotool("getmouselocation"))
xdotool("mousemove_relative", "1", "0")
mouse.follow(Step(0, 50))
print(mouse.armed, *xdotool("getmouselocation"))
"""


@pytest.mark.skipif(not importlib.util.find_spec("pynput"), reason="needs the mouse extra")
def test_a_hand_disarms_the_mouse_but_the_screens_edge_does_not(display):  # noqa: F811
    environment = os.environ | {"DISPLAY": display, "XDG_SESSION_TYPE": "x11"}
    root = Path(__file__).parents[2]
    printed = subprocess.check_output([sys.executable, "-c", PROGRAM], env=environment, cwd=root, text=True, timeout=90)
    assert printed.splitlines() == ["True x:30 y:215", "False x:31 y:215"]
