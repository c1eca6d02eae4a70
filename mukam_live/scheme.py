"""Landmark schemes as data: what each point of a model means."""

from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Contour:
    points: tuple[int, ...]
    closed: bool = False


@dataclass(frozen=True)
class Scheme:
    """Indices are 0-based. "Left" and "right" are the person's own."""

    name: str
    size: int
    contours: tuple[Contour, ...] = ()
    mirror: tuple[int, ...] | None = None
    """Point i of a mirrored picture is point `mirror[i]` of the original. None if that is unknown."""
    parts: Mapping[str, tuple[int, ...]] = field(default_factory=dict, hash=False)
    """Face parts by name: jaw, right_brow, left_brow, nose, right_eye, left_eye, mouth, or any other."""


def _span(first: int, last: int) -> tuple[int, ...]:
    return tuple(range(first, last + 1) if first <= last else range(first, last - 1, -1))


IBUG68 = Scheme(
    name="ibug68",
    size=68,
    contours=(
        *(Contour(_span(*ends)) for ends in ((0, 16), (17, 21), (22, 26), (27, 30), (31, 35))),
        *(Contour(_span(*ends), closed=True) for ends in ((36, 41), (42, 47), (48, 59), (60, 67))),
    ),
    mirror=(
        *_span(16, 0), *_span(26, 17), *_span(27, 30), *_span(35, 31), *_span(45, 42), 47, 46, *_span(39, 36), 41, 40,
        *_span(54, 48), *_span(59, 55), *_span(64, 60), *_span(67, 65),
    ),
    parts={
        "jaw": _span(0, 16),
        "right_brow": _span(17, 21),
        "left_brow": _span(22, 26),
        "nose": _span(27, 35),
        "right_eye": _span(36, 41),
        "left_eye": _span(42, 47),
        "mouth": _span(48, 67),
    },
)  # fmt: skip
