"""Writes results as CSV or JSON Lines, a whole frame at a time."""

import math
import sys
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from mukam_live.media import Frame, Source
from mukam_live.outputs.paths import PathName, check_outputs, check_suffix, writing
from mukam_live.outputs.rows import CsvRows, JsonRows
from mukam_live.outputs.sidecar import describe, sidecar_path, write_sidecar
from mukam_live.outputs.worker import Worker
from mukam_live.results import Face

if TYPE_CHECKING:
    from mukam_live.tracking import Tracker

STANDARD_OUTPUT = "-"
_LIVE_BACKLOG = 2000  # Frames: a minute in which a slow disk or pipe does not hold up a camera.


def export_files(path: PathName) -> list[Path]:
    if path == STANDARD_OUTPUT:
        return []
    check_suffix(Path(path), (".csv", ".jsonl"))
    return [Path(path), sidecar_path(Path(path))]


class Exporter:
    """One row per face per frame, to a .csv or .jsonl file, or as JSON Lines to standard output ("-").

    No row is ever dropped. A file gets a sidecar, which also stores `settings`.
    """

    def __init__(
        self,
        path: PathName,
        source: Source,
        tracker: "Tracker",
        *,
        overwrite: bool = False,
        settings: Mapping[str, Any] | None = None,
    ) -> None:
        files = export_files(path)
        check_outputs(files, source.files, overwrite)
        self._path, self._source = files[0] if files else None, source
        self._rows = CsvRows(source, tracker.scheme) if str(path).lower().endswith(".csv") else JsonRows()
        self._description = describe(source, tracker, settings or {})
        self._frames = self._length = 0
        self._write_sidecar(complete=False)
        with writing(path):
            self._file = open(self._path or sys.stdout.fileno(), "wb", buffering=0, closefd=bool(files))  # noqa: SIM115
        self._append(self._rows.header)
        self._worker = Worker(self._append, _LIVE_BACKLOG, math.inf) if source.live else None

    def write(self, frame: Frame, faces: Sequence[Face]) -> None:
        rows = "".join(self._rows.row(frame, face) for face in faces) or self._rows.row(frame, None)
        if self._worker:
            self._worker.put(rows, frame.seconds)
        else:
            self._append(rows)
        self._frames += 1

    def close(self) -> None:
        self.__exit__(None)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, error: object, *details: object) -> None:
        with self._file:
            if self._worker:
                self._worker.close()
        if error is None:
            self._write_sidecar(complete=self._source.live or self._source.ended)

    def _append(self, rows: str) -> None:
        """Unbuffered and in one piece, so that a killed program leaves only whole rows."""
        left = memoryview(rows.encode())
        size = len(left)
        with writing(self._path or "to standard output"):
            try:
                while left:
                    left = left[self._file.write(left) :]
            except OSError:
                if self._path:
                    with suppress(OSError):
                        self._file.truncate(self._length)  # A full disk took part of a row.
                raise
        self._length += size

    def _write_sidecar(self, complete: bool) -> None:
        if self._path:
            progress = {"complete": complete, "frames": self._frames if complete else None}
            write_sidecar(self._path, self._description | progress | {"source_damaged": self._source.damaged})
