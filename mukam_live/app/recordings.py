"""The recordings and snapshots of one run."""

from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Self

from mukam_live.app.summary import Summary
from mukam_live.app.view import View
from mukam_live.media import Frame, Source
from mukam_live.outputs import Recorder
from mukam_live.outputs.paths import PathName, check_suffix, fresh_path
from mukam_live.outputs.pictures import PictureWriter, write_picture
from mukam_live.outputs.recorder import VIDEO_SUFFIXES
from mukam_live.results import Face


def recording_files(path: PathName, source: Source) -> list[Path]:
    if source.kind == "photos":
        return PictureWriter(path, source).files
    check_suffix(Path(path), VIDEO_SUFFIXES)
    return [Path(path)]


class Recordings:
    """All but the raw recording hold the view's picture, unmirrored and without the window's text."""

    def __init__(self, source: Source, view: View, summary: Summary, overwrite: bool) -> None:
        self._source, self._view, self._summary, self._overwrite = source, view, summary, overwrite
        self._running: dict[bool, Recorder | PictureWriter] = {}
        """By whether it is the raw one."""

    @property
    def active(self) -> bool:
        return bool(self._running)

    def start(self, path: PathName, raw: bool = False) -> None:
        if self._source.kind == "photos":
            self._running[raw] = PictureWriter(path, self._source)
        else:
            self._running[raw] = Recorder(path, self._source, overwrite=self._overwrite)

    def write(self, frame: Frame, faces: Sequence[Face]) -> None:
        for raw, recorder in self._running.items():
            recorder.write(frame, frame.image if raw else self._view.picture(frame, faces, False))

    def toggle(self) -> str:
        """Stop every recording, or start one under a fresh name. Returns a line for the user."""
        if self.active:
            self.stop()
            return "recording stopped"
        self.start(path := fresh_path(".mp4"))
        return f"recording to {path}"

    def snapshot(self, frame: Frame, faces: Sequence[Face]) -> str:
        write_picture(path := fresh_path(".png"), self._view.picture(frame, faces, False))
        self._summary.written.append(path)
        return f"saved {path}"

    def stop(self) -> None:
        running, self._running = self._running, {}
        with ExitStack() as closing:  # One that fails does not leave the other unfinished.
            for recorder in running.values():
                if isinstance(recorder, Recorder):
                    closing.enter_context(recorder)
                    self._summary.dropped += recorder.dropped
        self._summary.written += [recorder.path for recorder in running.values() if recorder.path.exists()]

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.stop()
