"""Text that only the window shows."""

from collections.abc import Sequence

import cv2

from mukam_live.arrays import Array
from mukam_live.overlay.canvas import WHITE, put_text, text_width

_LINE = 22
_PAD = 8
_RED = (60, 60, 255)


def panel(image: Array, rows: Sequence[Sequence[str]], across: float, down: float) -> None:
    """A table of text on a darkened box. `across` and `down` run from 0 (left, top) to 1 (right, bottom)."""
    widths = [max(map(text_width, column)) + 2 * _PAD for column in zip(*rows, strict=True)]
    left, top = _darken(image, sum(widths), _LINE * len(rows) + _PAD, across, down)
    for line, row in enumerate(rows, 1):
        for column, text in enumerate(row):
            put_text(image, text, left + _PAD + sum(widths[:column]), top + line * _LINE - 2)


def recording_mark(image: Array) -> None:
    left, top = _darken(image, text_width("REC") + 36, _LINE + _PAD, 1, 0)
    cv2.circle(image, (left + 15, top + 15), 6, _RED, cv2.FILLED, cv2.LINE_AA)
    put_text(image, "REC", left + 28, top + _LINE - 2, WHITE)


def _darken(image: Array, width: int, height: int, across: float, down: float) -> tuple[int, int]:
    left = _PAD + round(across * max(0, image.shape[1] - width - 2 * _PAD))
    top = _PAD + round(down * max(0, image.shape[0] - height - 2 * _PAD))
    image[top : top + height, left : left + width] >>= 2
    return left, top
