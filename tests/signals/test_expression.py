import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.acting import Actor, kinds, moves

NEUTRAL = (1, 1, 0, 0, 0)
CUES = {"mouth": "mouth_open", "smile": "smile", "brow": "brow_raise"}
BUILDS = [0, moves(left=0.5, right=0.5, brow=1.3, smile=0.6), moves(brow=-0.7, smile=-0.6, mouth=-0.2)]


@pytest.mark.parametrize("build", BUILDS, ids=["average", "high brows and narrow eyes", "low brows and a small mouth"])
def test_any_face_reads_neutral_within_a_second_and_then_shows_each_expression(build):
    for cue, name in CUES.items():
        actor = Actor(build)
        assert actor.hold(1)[-1].expression[:5] == pytest.approx(NEUTRAL, abs=0.02)
        expression = actor.hold(0.3, **{cue: 1})[-1].expression
        assert getattr(expression, name) > 0.8
        assert sum(expression[2:5]) - getattr(expression, name) < 0.05


def test_left_and_right_are_the_persons_own():
    actor = Actor()
    actor.hold(1)
    face = actor.face(left=1)
    assert face.points[43, 0] > 320
    assert face.expression.left_eye < 0.2 < 0.8 < face.expression.right_eye
    assert face.expression.ratios.left_eye < 0.02 < face.expression.ratios.right_eye


@pytest.mark.parametrize("amount", [0.5, 1])
@pytest.mark.parametrize("cue", CUES)
def test_a_held_expression_keeps_its_value(cue, amount):
    actor = Actor()
    actor.hold(1.5)
    values = [getattr(face.expression, CUES[cue]) for face in actor.hold(30, **{cue: amount})]
    assert values[-1] >= 0.8 * max(values) > 0.2
    assert actor.hold(0.5)[-1].expression[:5] == pytest.approx(NEUTRAL, abs=0.02)


def test_shut_eyes_stay_shut():
    actor = Actor()
    actor.hold(1.5)
    faces = actor.hold(30, left=1, right=1)
    assert (faces[-1].expression.left_eye < 0.2, kinds(faces)) == (True, ["long_blink"])


def test_a_face_that_arrives_smiling_is_put_right_by_its_neutral():
    actor = Actor()
    actor.hold(2, smile=1)
    actor.hold(4)
    assert actor.hold(0.3, smile=1)[-1].expression.smile > 0.7


def test_a_long_frown_does_not_make_the_neutral_a_raised_brow():
    actor = Actor()
    actor.hold(10)
    actor.hold(8, brow=-0.8)
    assert actor.hold(0.5)[-1].expression.brow_raise < 0.1


@given(st.floats(-40, 40), st.floats(-25, 25), st.floats(-30, 30))
def test_turning_the_head_moves_no_expression(yaw, pitch, roll):
    depths = np.random.default_rng(0).normal(0, 2, (68, 3)) * (0, 0, 1)
    actor = Actor(depths)
    actor.hold(1)
    assert actor.hold(0.2, yaw=yaw, pitch=pitch, roll=roll)[-1].expression[:5] == pytest.approx(NEUTRAL, abs=0.1)
