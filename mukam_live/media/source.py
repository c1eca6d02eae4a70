"""What every source has in common."""

import queue
import threading
import time
from collections.abc import Generator, Iterator
from contextlib import closing, suppress
from dataclasses import dataclass, field
from fractions import Fraction
from pathlib import Path
from typing import Any, Literal, Self

from mukam_live.arrays import MAX_SIDE, Image
from mukam_live.errors import SourceError

MOST_PIXELS = 2**27
POLL_SECONDS = 0.1
_READ_AHEAD = 2


@dataclass(frozen=True, eq=False)
class Frame:
    image: Image
    """BGR, upright and unmirrored."""
    seconds: float
    """True time since the source's first frame. 0 for a photo."""
    number: int = 1
    """From 1. A live source counts the frames that it drops too."""
    unix_time: float | None = None
    """When a live source captured the frame."""
    path: Path | None = None
    """A photo's file."""
    arrived: float = field(default_factory=time.perf_counter, repr=False)
    """`time.perf_counter()` when the source handed the frame over."""


class Source:
    """A context manager to iterate over, once, for its frames."""

    kind: Literal["camera", "stream", "video", "photos"] = "video"
    name: str
    """Safe to print and store: it never holds a password."""
    files: tuple[Path, ...] = ()
    fps: float = 30.0
    """Nominal: only a frame's `seconds` is true."""
    duration: float | None = None
    pixel_aspect = Fraction(1)
    mode: dict[str, Any] | None = None
    """The size, rate and pixel format that a camera granted."""
    ended = False
    """Whether every frame has been handed over."""
    damaged = False
    """Whether some of it could not be read."""

    @property
    def live(self) -> bool:
        return self.kind in ("camera", "stream")

    def poll(self) -> Iterator[Frame | None]:
        """Frames, and None every POLL_SECONDS while there is none, so that the caller can stay responsive."""
        raise NotImplementedError

    def close(self) -> None:
        raise NotImplementedError

    def __iter__(self) -> Iterator[Frame]:
        return (frame for frame in self.poll() if frame is not None)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()


class StoredSource(Source):
    """Reads a little ahead on its own thread, and loses no frame: a slow consumer slows the reading."""

    def __init__(self, frames: Generator[Frame, None, None]) -> None:
        self._first: Frame | None = next(frames)  # An unreadable source fails here, before any output is touched.
        self._ready: queue.Queue[Frame | Exception | None] = queue.Queue(_READ_AHEAD)
        self._closed = False
        self._reader = threading.Thread(target=self._read, args=(frames,), name="reader", daemon=True)
        self._reader.start()

    def poll(self) -> Iterator[Frame | None]:
        while not (self.ended or self._closed):
            try:
                item, self._first = self._first or self._ready.get(timeout=POLL_SECONDS), None
            except queue.Empty:
                yield None
                continue
            if isinstance(item, Exception):
                self.close()
                raise item
            if item is None:
                self.ended = True
            else:
                yield Frame(item.image, item.seconds, item.number, path=item.path)

    def close(self) -> None:
        self._closed = True
        with suppress(queue.Empty):
            while True:
                self._ready.get_nowait()
        self._reader.join(timeout=1)

    def _read(self, frames: Generator[Frame, None, None]) -> None:
        try:
            with closing(frames):
                for frame in frames:
                    self._ready.put(frame)
                    if self._closed:
                        return
            self._ready.put(None)
        except Exception as error:
            self._ready.put(error)


def check_size(name: object, width: int, height: int) -> None:
    if max(width, height) > MAX_SIDE or width * height > MOST_PIXELS:
        raise too_large(f"{name} ({width}x{height})")


def too_large(name: object) -> SourceError:
    return SourceError(f"{name} is over the limit of {MAX_SIDE} pixels a side or {MOST_PIXELS // 10**6} megapixels")
