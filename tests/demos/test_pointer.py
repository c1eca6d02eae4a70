import sys
from types import SimpleNamespace

import numpy as np
import pytest

from mukam_live import Event, Frame, OutputError
from mukam_live.demos import Pointer
from mukam_live.demos.pointer import CENTRE, TARGETS
from mukam_live.demos.steering import PIXELS_PER_DEGREE
from tests.acting import Actor, posed

BLACK = np.zeros((48, 64, 3), np.uint8)


class FakeMouse:
    def __init__(self):
        self.position, self.clicks = (500, 400), []

    def click(self, button):
        self.clicks.append(self.position)


@pytest.fixture
def mouse(monkeypatch):
    mouse = FakeMouse()
    module = SimpleNamespace(Controller=lambda: mouse, Button=SimpleNamespace(left=1))
    monkeypatch.setitem(sys.modules, "pynput", SimpleNamespace(mouse=module))
    monkeypatch.delenv("XDG_SESSION_TYPE", raising=False)
    return mouse


class Player:
    def __init__(self, **options):
        self.pointer, self.actor, self.seconds = Pointer(**options), Actor(), 0.0

    def show(self, seconds, faces):
        for _ in range(round(30 * seconds)):
            self.seconds += 1 / 30
            self.pointer.update(Frame(BLACK, self.seconds), faces())
        return self

    def hold(self, seconds, **cues):
        return self.show(seconds, lambda: [self.actor.face(**cues)])


def aim(target):
    offset = (target - CENTRE) / PIXELS_PER_DEGREE
    return {"yaw": offset.real, "pitch": -offset.imag}


def test_hits_by_dwell_and_by_gesture_are_scored():
    player = Player().hold(3).hold(3, **aim(TARGETS[0]))
    player.hold(0.3, **aim(TARGETS[1])).hold(0.3, **aim(TARGETS[1]), mouth=1).hold(0.5, **aim(TARGETS[1])).hold(1.5)
    assert player.pointer.score == "2 of 3 hit (67%), 2.7 s a target"
    picture = player.pointer.picture(Frame(BLACK, 0), [], True)
    assert tuple(picture[round(TARGETS[2].imag), round(TARGETS[2].real)]) == (255, 255, 255)
    player.pointer.keys()["n"].action()
    assert player.pointer.score == "No clicks yet"


@pytest.mark.parametrize("gesture", [{"mouth": 1}, {"brow": 1}, {"left": 1}, {"left": 1, "right": 1}])
def test_a_gesture_clicks_without_moving_the_cursor_even_if_the_head_twitches(gesture):
    pointer = Player().hold(2).hold(1, pitch=3, **gesture).hold(0.5).pointer
    assert (pointer.cursor, pointer.misses) == (CENTRE, 1)


def test_nothing_clicks_until_a_near_face_is_held(mouse):
    wink = (Event("wink_left", 0),)
    player = Player(mouse=True).show(3, list).show(0.9, lambda: [posed(events=wink)]).show(0.1, list)
    player.show(0.9, lambda: [posed(20, events=wink)]).show(3, lambda: [posed(z=3000, events=wink)])
    assert (player.pointer.misses, mouse.clicks, mouse.position) == (0, [], (500, 400))


def test_the_real_mouse_moves_only_when_asked(mouse):
    Player().hold(2).hold(2, yaw=5, pitch=5)
    assert (mouse.position, mouse.clicks) == ((500, 400), [])
    Player(mouse=True).hold(2).hold(2, yaw=5, pitch=5)
    assert mouse.clicks == [pytest.approx((705, 195), abs=5)]


@pytest.mark.parametrize("by_hand", [True, False])
def test_a_hand_or_another_face_disarms_it_until_a_key(mouse, by_hand):
    player, face_id = Player(mouse=True).hold(2), 0 if by_hand else 1
    place = mouse.position = (500 + by_hand, 400)
    player.hold(2, id=face_id).hold(2, id=face_id, yaw=9).hold(2).hold(2, yaw=9)
    assert (mouse.position, mouse.clicks) == (place, [])
    player.pointer.keys()["m"].action()
    player.hold(0.2)
    assert mouse.position[0] < 400


def test_without_the_extra_the_error_says_what_to_install(mouse, monkeypatch):
    monkeypatch.setitem(sys.modules, "pynput", None)
    with pytest.raises(OutputError, match=r"\[mouse\]"):
        Pointer(mouse=True)
