"""Lengths on the face, and their calibration to the person's own neutral face."""

import math

from mukam_live.arrays import Array
from mukam_live.compiled import kernel

LEFT_EYE, RIGHT_EYE, MOUTH, SMILE, BROW, LEFT_IRIS, RIGHT_IRIS = range(7)
"""The channels. Each one's reading rises with its expression; for the eyes, that is shutting, on a log scale."""
MEASURES, CHANNELS = 5, 7
READING, BASELINE, CHANGE, EVIDENCE, VALUE = ROWS = range(5)
"""The rows of a face's state. The evidence is the seconds of neutral face behind the baseline."""

_FULL = (0.55, 0.55, 0.25, 0.15, 0.07)
"""The change that counts as 1: a share of the eye's opening, or else of the span of the eyes."""
_SLACK = (0.1, 0.1, 0.02, 0.035, 0.015, 0.3, 0.3)
"""The change that counts as 0. A head's turn adds the next for every 30°, since faces differ in depth."""
_TURN_SLACK = (0.13, 0.13, 0.04, 0.05, 0.025)
_SPREAD = (0.3, 0.3, 0.02, 0.04, 0.035)
"""How much people's neutral faces differ."""
_MEMORY = (10.0, 10.0, 10.0, 15.0, 15.0, 1.5, 1.5)
"""Seconds. An iris's contrast changes with the light and the gaze."""
_FADE_SECONDS = 300.0
"""A held expression fades this slowly, so that a wrong baseline does not last for ever."""
SETTLE_SECONDS = 0.5
_SURE = 0.6
"""The mean point confidence below which a part of the face is hidden."""


@kernel
def measure(shape: Array, gauges: Array, corners: Array, confidences: Array, ratios: Array, seen: Array) -> None:
    """Each gauge's length over the span of the outer eye corners, and whether its points are seen."""
    for k in range(MEASURES):
        length = confidence = count = 0.0
        for i in range(len(shape)):
            if gauges[k, i, 0] or gauges[k, i, 1]:
                length += gauges[k, i, 0] * shape[i, 0] + gauges[k, i, 1] * shape[i, 1]
                confidence, count = confidence + confidences[i], count + 1
        ratios[k] = max(length / (shape[corners[LEFT_EYE, 1], 0] - shape[corners[RIGHT_EYE, 0], 0]), 0.0)
        seen[k] = confidence > _SURE * count


@kernel
def _reading(channel: int, ratio: float) -> float:
    if channel >= LEFT_IRIS:
        return -math.log(ratio + 0.05)
    return -math.log(ratio + 0.005) if channel <= RIGHT_EYE else ratio


@kernel
def _shutting(row: Array) -> tuple[float, float]:
    """The lids say most about both eyes, and the irises most about the difference between them."""
    left_lid, right_lid, left_iris, right_iris = row[LEFT_EYE], row[RIGHT_EYE], row[LEFT_IRIS], row[RIGHT_IRIS]
    both = 0.3 * (left_lid + right_lid) + 0.2 * (left_iris + right_iris)
    apart = 0.25 * (left_lid - right_lid) + 0.35 * (left_iris - right_iris)
    return both + apart, both - apart


@kernel
def calibrate(
    ratios: Array, seen: Array, neutral: Array, yaw: float, pitch: float, age: float, elapsed: float, state: Array
) -> tuple[tuple[float, float], bool]:
    """Learn the baselines, and set the values. With no time elapsed, the baselines are an average face's.

    Returns how shut each eye is, as an uncalibrated log of which only changes have meaning, and whether both are seen.
    """
    turn = math.sqrt(yaw * yaw + pitch * pitch)
    for k in range(CHANNELS):
        lead = k if k < MEASURES else k - LEFT_IRIS  # An iris is neutral when its lids are.
        state[READING, k] = reading = _reading(k, ratios[k])
        usual = _reading(lead, neutral[lead])
        oddness = max(state[READING, lead] - usual, 0.0) / _SPREAD[lead]
        # However a face arrives, an open mouth or a shut eye is not its neutral.
        target = min(reading, usual + 4 * _SPREAD[k]) if k < MEASURES else reading
        if not state[EVIDENCE, k]:
            state[BASELINE, k] = target if elapsed or k >= MEASURES else usual
        state[CHANGE, k] = reading - state[BASELINE, k]
        if not (elapsed and seen[lead]):
            continue
        gap = target - state[BASELINE, k]
        if state[VALUE, lead] > 0.15 and age > SETTLE_SECONDS and state[EVIDENCE, k]:
            state[BASELINE, k] += gap * state[VALUE, lead] * elapsed / _FADE_SECONDS
        else:
            weight = elapsed / (1 + oddness**2) / (1 + (turn / 30) ** 2)
            state[EVIDENCE, k] += weight - state[EVIDENCE, k] * elapsed / _MEMORY[k]
            state[BASELINE, k] += min(max(gap, -_SLACK[k]), _SLACK[k]) * weight / state[EVIDENCE, k]

    for k in range(MEASURES):
        change = state[CHANGE, k]
        if k <= RIGHT_EYE:
            change = 1 - math.exp(-_shutting(state[CHANGE])[k])
        slack = min(_SLACK[k] + _TURN_SLACK[k] * turn / 30, 0.65 * _FULL[k])
        step = min(max((change - slack) / (_FULL[k] - slack), 0.0), 1.0) - state[VALUE, k]
        if k == BROW and state[VALUE, LEFT_EYE] + state[VALUE, RIGHT_EYE] > 0.4:
            step = min(step, 0.0)  # The corners of a shutting eye drop, which is no raised brow.
        if seen[k]:  # Small steps are mostly the fit's noise, and are taken slowly.
            state[VALUE, k] += step * (min(1.0, 10 * elapsed + 3 * abs(step)) if elapsed else 1.0)
        elif k <= RIGHT_EYE:
            state[VALUE, k] = 0
    return _shutting(state[READING]), seen[LEFT_EYE] * seen[RIGHT_EYE] > 0
