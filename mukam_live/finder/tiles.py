"""Divides a search into tiles: grids of windows of one size."""

import math
from functools import lru_cache
from typing import NamedTuple

from mukam_live.compiled import kernel

SMALLEST_FACE = 40
"""Pixels wide."""

SIZE_STEP = math.sqrt(2)
"""From one size of window to the next. Each takes the faces within half a step of it."""

_MOST_WINDOWS = 40
"""Along a tile's side, so that its layers stay in the CPU's cache."""


class Tile(NamedTuple):
    centre: complex
    face_width: float
    spacing: float
    """Between windows. All three are in the picture's pixels."""
    rows: int
    columns: int


@kernel
def window_centre(tile: Tile, row: int, column: int) -> complex:
    return tile.centre + tile.spacing * complex(column - (tile.columns - 1) / 2, row - (tile.rows - 1) / 2)


@lru_cache(8)
def plan_tiles(height: int, width: int, spacing: float) -> tuple[Tile, ...]:
    """Small faces first, up to faces that overflow the picture. `spacing` is in face widths."""
    tiles = []
    face_width = SMALLEST_FACE * math.sqrt(SIZE_STEP)
    while face_width < 1.5 * min(height, width):
        gap = spacing * face_width
        for y, rows in _split(height, gap):
            tiles += [Tile(complex(x, y), face_width, gap, rows, columns) for x, columns in _split(width, gap)]
        face_width *= SIZE_STEP
    return tuple(tiles)


def _split(length: int, gap: float) -> list[tuple[float, int]]:
    """The middle and the count of each run of windows along one side of the picture."""
    windows = max(1, round(length / gap))
    runs = math.ceil(windows / _MOST_WINDOWS)
    ends = [windows * run // runs for run in range(runs + 1)]
    return [((length - 1 + (ends[i] + ends[i + 1] - windows) * gap) / 2, ends[i + 1] - ends[i]) for i in range(runs)]
