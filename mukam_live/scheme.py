"""Landmark schemes as data: what each point of a model means."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from mukam_live.errors import DataError

FEWEST_POINTS = 3
MOST_POINTS = 1000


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

    def __post_init__(self) -> None:
        if not isinstance(self.name, str):
            raise DataError(f"a scheme's name must be text, not {self.name!r}")
        _check_size(self.size)
        for number, contour in enumerate(self.contours, 1):
            _check_indices(f"contour {number}", contour.points, self.size, fewest=2)
        for name, points in self.parts.items():
            _check_indices(f"part {name!r}", points, self.size, fewest=1)
        if self.mirror is not None:
            _check_indices("the mirror table", self.mirror, self.size, fewest=self.size)
            if any(self.mirror[twin] != point for point, twin in enumerate(self.mirror)):
                raise DataError("the mirror table must swap points in pairs")

    def to_dict(self) -> dict[str, Any]:
        """Plain values for JSON, laid out as in a scheme file."""
        pairs = [[point, twin] for point, twin in enumerate(self.mirror or ()) if point <= twin]
        return {
            "name": self.name,
            "size": self.size,
            "contours": [{"points": list(contour.points), "closed": contour.closed} for contour in self.contours],
            "mirror_pairs": pairs,
            "parts": {name: list(points) for name, points in self.parts.items()},
        }

    @classmethod
    def from_dict(cls, plain: Any) -> "Scheme":
        """The inverse of `to_dict`. Only `size` is required. Raises DataError."""
        _check_keys("the scheme", plain, required="size", optional=("name", "contours", "mirror_pairs", "parts"))
        _check_size(plain["size"])
        parts = _expect("parts", plain.get("parts", {}), dict)
        return cls(
            name=plain.get("name", f"custom{plain['size']}"),
            size=plain["size"],
            contours=tuple(map(_contour, _expect("contours", plain.get("contours", []), list))),
            mirror=_mirror_table(_expect("mirror_pairs", plain.get("mirror_pairs", []), list), plain["size"]),
            parts={name: tuple(_expect(f"part {name!r}", points, list)) for name, points in parts.items()},
        )


def _check_size(size: Any) -> None:
    if type(size) is not int or not FEWEST_POINTS <= size <= MOST_POINTS:
        raise DataError(f"a scheme's size must be a whole number from {FEWEST_POINTS} to {MOST_POINTS}, not {size!r}")


def _check_indices(what: str, points: Sequence[Any], size: int, fewest: int) -> None:
    for point in points:
        if type(point) is not int or not 0 <= point < size:
            raise DataError(f"{what} names point {point!r}, but the points are numbered 0 to {size - 1}")
    if len(points) < fewest:
        raise DataError(f"{what} has {len(points)} points and needs at least {fewest}")
    if len(set(points)) < len(points):
        raise DataError(f"{what} names point {max(points, key=points.count)} twice")


def _expect(what: str, value: Any, kind: type) -> Any:
    if not isinstance(value, kind):
        form = {dict: "{...}", list: "[...]", bool: "true or false"}[kind]
        raise DataError(f"{what} must be {form}, not {value!r:.60}")
    return value


def _check_keys(what: str, plain: Any, required: str, optional: Iterable[str]) -> None:
    known = (required, *optional)
    for key in _expect(what, plain, dict):
        if key not in known:
            raise DataError(f"{what} has an unknown key {key!r}; its keys are {', '.join(known)}")
    if required not in plain:
        raise DataError(f"{what} needs {required!r}")


def _contour(plain: Any) -> Contour:
    _check_keys("a contour", plain, required="points", optional=("closed",))
    points = _expect("a contour's points", plain["points"], list)
    return Contour(tuple(points), _expect("closed", plain.get("closed", False), bool))


def _mirror_table(pairs: list[Any], size: int) -> tuple[int, ...] | None:
    """A point in no pair lies on the face's midline, and so is its own twin."""
    twins: dict[int, int] = {}
    for pair in pairs:
        if len(_expect("a mirror pair", pair, list)) != 2:
            raise DataError(f"a mirror pair must be two points, not {pair!r:.60}")
        for point, twin in (pair, pair[::-1]):
            _check_indices("a mirror pair", [point], size, fewest=1)
            if twins.setdefault(point, twin) != twin:
                raise DataError(f"point {point} is in two mirror pairs")
    return tuple(twins.get(point, point) for point in range(size)) if pairs else None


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

IMM58 = Scheme(
    name="imm58",
    size=58,
    contours=(
        *(Contour(_span(*ends)) for ends in ((0, 12), (29, 33), (34, 38), (47, 57))),
        *(Contour(_span(*ends), closed=True) for ends in ((13, 20), (21, 28), (39, 46))),
    ),
    mirror=(
        *_span(12, 0), *_span(21, 28), *_span(13, 20), *_span(34, 38), *_span(29, 33), *_span(43, 39), *_span(46, 44),
        *_span(57, 47),
    ),
    parts={
        "jaw": _span(0, 12),
        "right_brow": _span(34, 38),
        "left_brow": _span(29, 33),
        "nose": _span(47, 57),
        "right_eye": _span(21, 28),
        "left_eye": _span(13, 20),
        "mouth": _span(39, 46),
    },
)  # fmt: skip

BUILT_IN = {scheme.size: scheme for scheme in (IBUG68, IMM58)}
"""By point count."""
