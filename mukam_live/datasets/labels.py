"""The label formats: iBUG .pts, IMM .asf and dlib XML."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from xml.parsers import expat

import numpy as np

from mukam_live.arrays import Points
from mukam_live.datasets.files import read_bytes, read_text
from mukam_live.errors import DataError

MOST_XML_BYTES = 2**30


@dataclass(frozen=True, eq=False)
class Label:
    """One face as its file gives it, not yet checked against its photo."""

    file: Path
    line: int
    points: Points
    point_lines: tuple[int, ...]
    photo_names: tuple[str, ...]
    """What the photo may be called, likeliest first, from the file's folder; with or without its suffix."""
    in_fractions: bool = False
    """Whether points are fractions of the photo's width and height."""
    point_names: tuple[str, ...] = ()
    photo_size: tuple[float, float] | None = None
    """The width and height that the file claims for the photo."""

    def error(self, problem: str, point: int | None = None) -> DataError:
        return _error(self.file, self.line if point is None else self.point_lines[point], problem)


def _error(path: Path, line: int, problem: str) -> DataError:
    return DataError(f"{path}, line {line}: {problem}")


def _lines(path: Path) -> list[tuple[int, str]]:
    """Numbered lines, less blank ones and comments."""
    numbered = enumerate((line.strip() for line in read_text(path).splitlines()), 1)
    lines = [(number, line) for number, line in numbered if line and not line.startswith("#")]
    if not lines:
        raise _error(path, 1, "the file is empty")
    return lines


def _point(path: Path, line: int, words: list[str]) -> tuple[float, float]:
    try:
        x, y = (float(word.replace(",", ".")) for word in words)
    except ValueError:
        raise _error(path, line, f"expected two numbers, x and y, but found {' '.join(words)!r:.60}") from None
    if not (abs(x) < 1e9 and abs(y) < 1e9):  # NaN fails too
        raise _error(path, line, f"{' '.join(words)!r:.60} is not a place in a photo; every point needs one")
    return x, y


def _check_count(path: Path, line: int, promised: str, found: int) -> None:
    if not re.fullmatch(r"[0-9]{1,9}", promised):
        raise _error(path, line, f"expected the number of points, but found {promised!r:.60}")
    if int(promised) != found:
        raise _error(path, line, f"{promised} points are promised, but {found} follow")


def read_pts(path: Path) -> list[Label]:
    lines = _lines(path)
    opening = next((index for index, (_, line) in enumerate(lines) if line.endswith("{")), None)
    if opening is None:
        raise _error(path, lines[0][0], "this is not a .pts file, which has its points between '{' and '}' lines")
    closing = next((index for index in range(opening, len(lines)) if lines[index][1].endswith("}")), None)
    if closing is None:
        raise _error(path, lines[-1][0], "the file is cut short: it has no closing '}'")
    if closing + 1 < len(lines):
        raise _error(path, lines[closing + 1][0], "text follows the closing '}'; a .pts file holds one face")
    rows = [(number, line.removesuffix("}")) for number, line in lines[opening + 1 :] if line != "}"]
    # A comma parts x from y, unless white space already does; then it is a decimal comma.
    words = [re.split(r"\s*[,;]\s+|\s+" if " " in row or "\t" in row else "[,;]", row.strip()) for _, row in rows]
    points = [_point(path, number, pair) for (number, _), pair in zip(rows, words, strict=True)]
    start = lines[opening][0]
    for number, line in lines[: opening + 1]:
        if promise := re.match(r"n_points\s*:?\s*([^\s{]*)", line, re.IGNORECASE):
            _check_count(path, start := number, promise[1], len(points))
    # The second face of party.jpg is in party_2.pts or party_1.pts.
    names = (path.stem, re.sub(r"_\d{1,2}$", "", path.stem) or path.stem)
    return [Label(path, start, np.reshape(points, (-1, 2)) - 1, tuple(number for number, _ in rows), names)]


def read_asf(path: Path) -> list[Label]:
    (start, promised), *rows = _lines(path)
    host = rows.pop()[1] if rows and re.search(r"\.[A-Za-z]\w*$", rows[-1][1]) else path.stem
    _check_count(path, start, promised, len(rows))
    for number, row in rows:
        if len(row.split()) < 7:
            raise _error(path, number, f"expected seven columns, with x and y third and fourth, but found {row!r:.60}")
    points = np.reshape([_point(path, number, row.split()[2:4]) for number, row in rows], (-1, 2))
    # Renaming or converting a photo leaves the old name inside, so the file's own name comes first.
    return [Label(path, start, points, tuple(number for number, _ in rows), (path.stem, host), in_fractions=True)]


class _ForeignXmlError(Exception):
    """The XML is something other than a dlib data set."""


@dataclass
class _Box:
    line: int
    photo: str
    photo_size: tuple[float, float] | None
    parts: dict[str, tuple[int, tuple[float, float]]] = field(default_factory=dict)
    """Each part's line and position."""


class _DlibReader:
    """Reads through expat, since ElementTree keeps no line numbers."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.boxes: list[_Box] = []
        self.open_tags: list[str] = []
        self.photo = ""
        self.photo_size: tuple[float, float] | None = None
        self.ignoring = False
        self.parser = expat.ParserCreate()
        self.parser.StartElementHandler = self.start
        self.parser.EndElementHandler = lambda _: self.open_tags.pop()

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        line = self.parser.CurrentLineNumber

        def need(name: str) -> str:
            if name not in attributes:
                raise _error(self.path, line, f"<{tag}> has no {name!r}")
            return attributes[name].strip()

        self.open_tags.append(tag)
        if self.open_tags[0] != "dataset":
            raise _ForeignXmlError
        if tag == "image":
            self.photo = need("file").replace("\\", "/")
            size = _point(self.path, line, [attributes.get("width", "0"), attributes.get("height", "0")])
            self.photo_size = size if all(size) else None
        elif self.open_tags[-2:] == ["image", "box"]:
            self.ignoring = attributes.get("ignore", "0").lower() in ("1", "true")
            self.boxes.append(_Box(line, self.photo, self.photo_size))
        elif self.open_tags[-3:] == ["image", "box", "part"] and not self.ignoring:
            if need("name") in self.boxes[-1].parts:
                raise _error(self.path, line, f"part {need('name')!r} is in this box twice")
            self.boxes[-1].parts[need("name")] = line, _point(self.path, line, [need("x"), need("y")])


def read_dlib_xml(path: Path) -> list[Label]:
    """Every box that has parts and is not to be ignored. XML of another kind holds none."""
    reader = _DlibReader(path)
    try:
        reader.parser.Parse(read_bytes(path, MOST_XML_BYTES), True)
    except _ForeignXmlError:
        return []
    except expat.ExpatError as error:
        raise _error(path, error.lineno, f"bad XML: {expat.ErrorString(error.code)}") from error
    except (LookupError, ValueError) as error:
        raise _error(path, 1, f"bad XML: {error}") from error
    names = sorted({name for box in reader.boxes for name in box.parts})
    if all(name.isdecimal() for name in names):
        names.sort(key=float)
    return [_box_label(path, box, names) for box in reader.boxes if box.parts]


def _box_label(path: Path, box: _Box, names: list[str]) -> Label:
    if missing := [name for name in names if name not in box.parts]:
        problem = f"this box lacks part {missing[0]!r}, which another has; add it, or give the box ignore='1'"
        raise _error(path, box.line, problem)
    lines, points = zip(*(box.parts[name] for name in names), strict=True)
    plain_names = tuple(name.lstrip("0") for name in names)
    # dlib declares ISO-8859-1, and then writes file names in UTF-8.
    as_bytes = box.photo.encode("latin-1", errors="replace").decode(errors="replace")
    return Label(
        path,
        box.line,
        np.array(points),
        lines,
        (box.photo, as_bytes),
        point_names=plain_names,
        photo_size=box.photo_size,
    )


READERS: dict[str, Callable[[Path], list[Label]]] = {".pts": read_pts, ".asf": read_asf, ".xml": read_dlib_xml}
"""By suffix, the most precise format first."""
