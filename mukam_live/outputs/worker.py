"""A thread that works through a bounded queue."""

import threading
from collections import deque
from collections.abc import Callable
from contextlib import ExitStack
from typing import Generic, TypeVar

Item = TypeVar("Item")


class Worker(Generic[Item]):
    """The backlog, with the item in hand, is at most `most_items` long and spans at most `most_seconds` of video.

    `finish` is the thread's last act. If it or the work fails, the next call of `put` or `close` raises its error.
    """

    def __init__(
        self,
        work: Callable[[Item], None],
        most_items: int,
        most_seconds: float,
        finish: Callable[[], None] = lambda: None,
    ) -> None:
        self._work, self._most_items, self._most_seconds = work, most_items, most_seconds
        self._finish = finish
        self._backlog: deque[tuple[float, Item]] = deque()
        self._change = threading.Condition()
        self._closing = False
        self._error: Exception | None = None
        self._thread = threading.Thread(target=self._run, name="output", daemon=True)
        self._thread.start()

    def put(self, item: Item, seconds: float, wait: bool = True) -> bool:
        """Whether the item was taken, as it always is with `wait`."""
        with self._change:
            taken = self._change.wait_for(lambda: self._has_room(seconds), None if wait else 0)
            if self._error:
                raise self._error
            if taken:
                self._backlog.append((seconds, item))
                self._change.notify_all()
            return taken

    def close(self) -> None:
        """Finish the backlog."""
        with self._change:
            self._closing = True
            self._change.notify_all()
        self._thread.join()
        if self._error:
            raise self._error

    def _has_room(self, seconds: float) -> bool:
        backlog = self._backlog
        return not backlog or (len(backlog) < self._most_items and seconds - backlog[0][0] <= self._most_seconds)

    def _run(self) -> None:
        try:
            with ExitStack() as stack:
                stack.callback(self._finish)
                while item := self._next():
                    self._work(item[1])
                    with self._change:
                        self._backlog.popleft()
                        self._change.notify_all()
        except Exception as error:
            with self._change:
                self._error = error
                self._backlog.clear()
                self._change.notify_all()

    def _next(self) -> tuple[float, Item] | None:
        with self._change:
            self._change.wait_for(lambda: self._backlog or self._closing)
            return self._backlog[0] if self._backlog else None
