"""What an export holds, as CSV or JSON Lines. docs/formats.md describes every column."""

import json
import os
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from mukam_live.media import Frame, Source
from mukam_live.results import Face, Measures
from mukam_live.scheme import Scheme


class Block(NamedTuple):
    """Neighbouring CSV columns that describe a face."""

    names: Sequence[str]
    cell_format: str
    values: Callable[[Face], Sequence[Any] | None]
    """One value a name, or None to leave the cells empty."""

    def cells(self, face: Face | None) -> str:
        values = self.values(face) if face else None
        if values is None:
            return "," * (len(self.names) - 1)
        return ",".join([self.cell_format] * len(self.names)) % tuple(values)


def face_blocks(scheme: Scheme) -> list[Block]:
    """The CSV columns after OpenFace's first five."""
    coordinates = [f"{axis}_{point}" for axis in "xy" for point in range(scheme.size)]
    ratios = [f"{name}_ratio" for name in Measures._fields]
    return [
        Block(("pose_Tx", "pose_Ty", "pose_Tz"), "%.1f", lambda face: face.pose and face.pose[3:6]),
        Block(("pose_Rx", "pose_Ry", "pose_Rz"), "%.3f", lambda face: face.pose and face.pose.xyz_radians),
        Block(coordinates, "%.1f", lambda face: face.points.T.ravel().tolist()),
        Block(("yaw", "pitch", "roll"), "%.2f", lambda face: face.pose and face.pose[:3]),
        Block(Measures._fields, "%.3f", lambda face: face.expression and face.expression[:5]),
        Block(ratios, "%.4f", lambda face: face.expression and face.expression.ratios),
        Block(("events",), "%s", lambda face: [" ".join(event.kind for event in face.events or ())]),
    ]


def face_fields(face: Face) -> dict[str, Any]:
    """The JSON fields after the first five."""
    return {
        "points": face.points.round(3).tolist(),
        "point_confidence": face.point_confidence.round(2).tolist(),
        "pose": face.pose and _rounded(face.pose, 6, 2),
        "expression": face.expression and _rounded(face.expression, 5, 3),
        "ratios": face.expression and _rounded(face.expression.ratios, 5, 4),
        "events": face.events and [event.kind for event in face.events],
    }


def _rounded(numbers: Any, count: int, decimals: int) -> dict[str, float]:
    """The first fields of a named tuple."""
    return {name: round(number, decimals) for name, number in zip(numbers._fields[:count], numbers, strict=False)}


class CsvRows:
    def __init__(self, source: Source, scheme: Scheme) -> None:
        self._blocks = face_blocks(scheme)
        names = ["frame", "face_id", "timestamp", "confidence", "success"]
        names += [name for block in self._blocks for name in block.names]
        names += ["unix_time"] * source.live + ["file"] * (source.kind == "photos")
        self.header = ",".join(names) + "\n"

    def row(self, frame: Frame, face: Face | None) -> str:
        face_id, confidence, success = (face.id, f"{face.confidence:.2f}", 1) if face else ("", "", 0)
        cells = [f"{frame.number},{face_id},{frame.seconds:.3f},{confidence},{success}"]
        cells += [block.cells(face) for block in self._blocks]
        if frame.unix_time is not None:
            cells.append(f"{frame.unix_time:.3f}")
        if frame.path is not None:
            cells.append(_file_cell(frame.path.name))
        return ",".join(cells) + "\n"


class JsonRows:
    header = ""

    def row(self, frame: Frame, face: Face | None) -> str:
        fields = {
            "frame": frame.number,
            "face_id": face.id if face else None,
            "timestamp": round(frame.seconds, 6),
            "confidence": round(float(face.confidence), 3) if face else None,
            "success": int(face is not None),
            **(face_fields(face) if face else {}),
        }
        if frame.unix_time is not None:
            fields["unix_time"] = round(frame.unix_time, 3)
        if frame.path is not None:
            fields["file"] = _readable(frame.path.name)
        return json.dumps(fields, separators=(",", ":")) + "\n"


def _file_cell(name: str) -> str:
    """With ./ before it, a name that a spreadsheet would run as a formula is text, and names the same file."""
    prefix = "./" if name.lstrip().startswith(("=", "+", "-", "@")) else ""
    return '"' + prefix + _readable(name).replace('"', '""') + '"'


def _readable(name: str) -> str:
    return os.fsencode(name).decode(errors="backslashreplace")
