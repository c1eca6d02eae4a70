"""The window's contents, pace and keys."""

import logging
import time
from collections import deque
from collections.abc import Callable, Mapping, Sequence
from statistics import median

from mukam_live.app.recordings import Recordings
from mukam_live.app.view import Key, View
from mukam_live.app.window import Window
from mukam_live.arrays import Array
from mukam_live.errors import OutputError
from mukam_live.media import Frame, Source
from mukam_live.overlay.canvas import as_bgr, rescale
from mukam_live.overlay.inspection import draw_inspection
from mukam_live.overlay.status import panel, recording_mark
from mukam_live.results import Face
from mukam_live.tracking import Tracker

log = logging.getLogger(__name__)

_ESCAPE = "\x1b"
_SMALLEST_SIDE, _LARGEST_SIZE = 640, (1280, 900)
_PHOTO_SECONDS = 1.0
_NOTICE_SECONDS = 3.0
_LATE_SECONDS = 0.25


class Preview:
    def __init__(
        self,
        window: Window,
        source: Source,
        tracker: Tracker,
        view: View,
        recordings: Recordings,
        keys: Mapping[str, Key],
    ) -> None:
        self._window, self._source, self._tracker, self._view = window, source, tracker, view
        self._recordings = recordings
        self._on = dict.fromkeys(("paused", "help", "inspection", "quit"), False)
        self._shown: tuple[Frame, Sequence[Face]] | None = None
        self._timings: deque[tuple[float, float]] = deque(maxlen=30)
        self._notice, self._notice_until = "", 0.0
        self._due = self._origin = 0.0
        self._keys = {" ": Key("pause", lambda: self._switch("paused"))}
        if view.shows_camera:
            self._keys["i"] = Key("inspect the fit", lambda: self._switch("inspection"))
        if source.kind != "photos":
            self._keys["r"] = Key("start or stop recording", lambda: self._report(recordings.toggle))
        self._keys["s"] = Key("save a snapshot", lambda: self._report(self._snapshot))
        self._keys |= {**view.keys(), **keys, "h": Key("help", lambda: self._switch("help"))}
        self._keys["q"] = Key("quit", lambda: self._switch("quit"))

    @property
    def quit(self) -> bool:
        return self._on["quit"] or self._window.closed

    def show(self, frame: Frame, faces: Sequence[Face], latency: float, stopped: Callable[[], bool]) -> None:
        """A file plays at its own speed, and waits while paused. A pause freezes only a live source's picture."""
        self._timings.append((time.perf_counter(), latency))
        if not self._source.live:
            self._schedule(frame)
            self.wait(lambda: stopped() or (time.perf_counter() > self._due - 0.002 and not self._on["paused"]))
        if not (self._on["paused"] or self.quit):
            self._shown = (frame, faces)
        self.refresh()

    def wait(self, over: Callable[[], bool]) -> None:
        while not (over() or self.quit):
            left = self._due - time.perf_counter()
            if self._press(min(left, 0.05) if left > 0 else 0.05) or left <= 0:
                self._paint()

    def refresh(self) -> None:
        self._paint()
        self._press(0)

    def _schedule(self, frame: Frame) -> None:
        now = time.perf_counter()
        if self._source.kind == "photos":
            self._due = now + _PHOTO_SECONDS * (self._shown is not None)
            return
        if now > self._origin + frame.seconds + _LATE_SECONDS:  # After a pause, carry on rather than catch up.
            self._origin = now - frame.seconds
        self._due = self._origin + frame.seconds

    def _press(self, wait_seconds: float) -> bool:
        character = self._window.key(wait_seconds)
        if key := self._keys.get("q" if character == _ESCAPE else character):
            key.action()
        return key is not None

    def _switch(self, name: str) -> None:
        self._on[name] = not self._on[name]

    def _snapshot(self) -> str:
        return self._recordings.snapshot(*self._shown) if self._shown else "no picture yet"

    def _report(self, action: Callable[[], str]) -> None:
        """A key that fails does not end the run, nor its other outputs."""
        try:
            self._notice = action()
            log.info(self._notice)
        except OutputError as error:
            self._notice = str(error)
            log.warning(self._notice)
        self._notice_until = time.perf_counter() + _NOTICE_SECONDS

    def _paint(self) -> None:
        if self._shown is None or self.quit:  # Showing a closed window would open it again.
            return
        frame, faces = self._shown
        mirrored = self._source.kind == "camera"
        if self._on["inspection"] and faces:
            image = draw_inspection(frame.image, faces[0], self._tracker.inspect(frame.image, faces[0]), mirrored)
        else:
            image = as_bgr(self._view.picture(frame, faces, mirrored))
        height, width = image.shape[:2]
        scale = min(max(1, _SMALLEST_SIDE / max(width, height)), _LARGEST_SIZE[0] / width, _LARGEST_SIZE[1] / height)
        image = rescale(image, scale)
        if self._view.shows_text:
            self._add_text(image, faces)
        self._window.show(image)

    def _add_text(self, image: Array, faces: Sequence[Face]) -> None:
        now, (first, _), (last, _) = time.perf_counter(), self._timings[0], self._timings[-1]
        status = [f"latency {1000 * median(latency for _, latency in self._timings):.1f} ms"]
        if last > first and self._source.kind != "photos":
            status.insert(0, f"{(len(self._timings) - 1) / (last - first):.0f} fps")
        if self._on["paused"]:
            status.append("paused")
        elif self._source.live and now - last > 1:
            status.append("waiting for pictures")
        elif not faces:
            status.append("no face")
        panel(image, [[*status, "H for help"]], 0, 0)
        if self._recordings.active:
            recording_mark(image)
        if self._on["help"]:
            panel(image, [(name.strip().upper() or "Space", key.help) for name, key in self._keys.items()], 0.5, 0.5)
        if now < self._notice_until:
            panel(image, [[self._notice]], 0.5, 1)
