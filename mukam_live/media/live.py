"""Sources that cannot wait: only the newest frame is kept, and a lost connection is opened again."""

import logging
import math
import threading
import time
from collections.abc import Generator, Iterator
from contextlib import closing, suppress

from mukam_live.arrays import Image
from mukam_live.errors import SourceError
from mukam_live.media.source import POLL_SECONDS, Frame, Source

log = logging.getLogger(__name__)

Images = Generator[Image, None, None]

_RETRY_SECONDS = 0.25
_CONNECT_SECONDS = 20.0


class LiveSource(Source):
    stall_seconds = 1.5
    patience_seconds = math.inf
    """How long a lost source is waited for."""

    def __init__(self, images: Images) -> None:
        next(images)  # On the caller's thread: errors surface here, and macOS asks for camera permission nowhere else.
        self._news = threading.Condition()
        self._newest: tuple[Image, float, float] | None = None
        self._count = 0
        self._lost_at: float | None = None
        self._closed = False
        self._start_reader(images, self.stall_seconds)

    def _connect(self) -> Images:
        """Images until the connection fails. Closing the generator releases the device."""
        raise NotImplementedError

    def poll(self) -> Iterator[Frame | None]:
        first: tuple[int, float] | None = None
        while not self._closed:
            with self._news:
                self._news.wait_for(lambda: self._newest is not None, POLL_SECONDS)
                newest, count, self._newest = self._newest, self._count, None
            if newest is None:
                self._watch()
                yield None
                continue
            image, arrived, unix_time = newest
            first = first or (count, arrived)
            yield Frame(image, arrived - first[1], count - first[0] + 1, unix_time, arrived=arrived)

    def close(self) -> None:
        self._closed = True
        self._reader.join(timeout=1)

    def _watch(self) -> None:
        now = time.perf_counter()
        if now > self._deadline:
            # A blocked read cannot be interrupted, so its thread is left to release the device when it returns.
            self._note_lost()
            self._start_reader(None, _CONNECT_SECONDS)
        if now - (self._lost_at or now) > self.patience_seconds:
            raise SourceError(f"{self.name} stopped, and did not come back within {self.patience_seconds:g} s")

    def _start_reader(self, images: Images | None, allowed_seconds: float) -> None:
        self._deadline = time.perf_counter() + allowed_seconds
        self._reader = threading.Thread(target=self._read, args=(images,), name="capture", daemon=True)
        self._reader.start()

    def _read(self, images: Images | None) -> None:
        while True:
            if images is not None:
                with closing(images), suppress(SourceError):
                    for image in images:
                        if self._dismissed():
                            return
                        self._offer(image)
            if self._dismissed():
                return
            self._note_lost()
            self._deadline = time.perf_counter() + _CONNECT_SECONDS
            time.sleep(_RETRY_SECONDS)
            images = None if self._closed else self._connect()

    def _dismissed(self) -> bool:
        return self._closed or self._reader is not threading.current_thread()

    def _offer(self, image: Image) -> None:
        now = time.perf_counter()
        self._deadline = now + self.stall_seconds
        if self._lost_at is not None:
            self._lost_at = None
            log.warning("%s is back", self.name)
        with self._news:
            self._newest = (image, now, time.time())
            self._count += 1
            self._news.notify()

    def _note_lost(self) -> None:
        if self._lost_at is None:
            self._lost_at = time.perf_counter()
            log.warning("%s stopped sending pictures; reopening it", self.name)
