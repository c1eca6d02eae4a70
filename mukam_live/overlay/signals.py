"""The overlay's layers for pose, expression and events."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from mukam_live.overlay.canvas import WHITE, Canvas, put_text, text_width
from mukam_live.results import Event, Expression, Face

_AXES = np.array([(0, 0, 0), (45, 0, 0), (0, -45, 0), (0, 0, -70)]) + np.array([0, 36, -43])
"""In mm from about the nose's tip: to the person's left, up, and forward."""
_AXIS_COLOURS = ((90, 90, 255), (255, 255, 255), (255, 170, 70))
_METERS = ("eye L", "eye R", "mouth", "smile", "brow")
_PILL, _TROUGH, _LEVEL, _EVENT = (35, 35, 35), (95, 95, 95), (255, 225, 140), (90, 225, 255)
_SMALLEST_FACE = 48
"""Pixels. Meters would bury a smaller face and its neighbours."""
_EVENT_SECONDS = 0.7


def axes(canvas: Canvas, face: Face) -> None:
    if face.pose:
        origin, *ends = face.pose.project(_AXES)
        width = max(1, round(1.6 * face.pose.scale))
        for end, colour in zip(ends, _AXIS_COLOURS, strict=True):
            canvas.lines([(origin, end)], colour, width)


def meters(canvas: Canvas, face: Face) -> None:
    """Beside the face, on the side with room, and below them the events."""
    if not face.expression:
        return
    placed = canvas.place(face.points)
    (left, top), (right, bottom) = placed.min(0).tolist(), placed.max(0).tolist()
    size, (height, width) = max(right - left, bottom - top), canvas.image.shape[:2]
    line = max(13, round(min(height, width) / 32))
    for number, event in enumerate(face.events or ()):
        name = event.kind.replace("_", " ")
        x, y = canvas.place(((left + right) / 2, min(bottom + 1.5 * line, height - 3 * line) + 1.9 * line * number))
        half = text_width(name, 1.1 * line) / 2
        canvas.lines([((x - half, y), (x + half, y))], _PILL, round(1.7 * line))
        canvas.text(name, (x, y), _EVENT, 1.1 * line)
    if size < _SMALLEST_FACE:
        return
    beside = right + line if right + 8 * line < width else max(0, left - 8 * line)
    _draw_meters(canvas, face.expression, round(beside), round(max(0, min(top, height - 6 * line))), line)


def _draw_meters(canvas: Canvas, expression: Expression, x: int, y: int, line: int) -> None:
    canvas.image[y : y + 5 * line + line // 2, x : x + 7 * line] >>= 2
    for row, (name, level) in enumerate(zip(_METERS, expression[:5], strict=True)):
        middle, start, length = y + line * row + 3 * line // 4, x + 3 * line + line // 4, 3.3 * line
        put_text(canvas.image, name, x + line / 3, middle + line / 4, WHITE, 0.75 * line)
        bar = canvas.image[middle - line // 6 : middle + line // 6 + 1, start : start + math.ceil(length)]
        bar[:], bar[:, : round(level * length)] = _TROUGH, _LEVEL


class EventTrail:
    """An event belongs to one frame. This keeps it on its face for long enough to be read."""

    def __init__(self) -> None:
        self._recent: list[tuple[int, Event]] = []

    def update(self, seconds: float, faces: Sequence[Face]) -> None:
        self._recent = [(who, event) for who, event in self._recent if 0 <= seconds - event.seconds < _EVENT_SECONDS]
        self._recent += [(face.id, event) for face in faces for event in face.events or ()]

    def on(self, faces: Sequence[Face]) -> Sequence[Face]:
        trails = ((face, tuple(event for who, event in self._recent if who == face.id)) for face in faces)
        return [replace(face, events=trail) if trail else face for face, trail in trails]
