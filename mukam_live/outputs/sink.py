"""What `run` asks of an output."""

from collections.abc import Sequence
from typing import Protocol

from mukam_live.media import Frame
from mukam_live.results import Face


class Sink(Protocol):
    def write(self, frame: Frame, faces: Sequence[Face]) -> None:
        """Called for every tracked frame, faces or none, on the tracking thread: return quickly."""
