"""What the window, snapshots and recordings show."""

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

from mukam_live.arrays import Image
from mukam_live.media import Frame
from mukam_live.overlay import draw
from mukam_live.overlay.signals import EventTrail
from mukam_live.results import Face


class Key(NamedTuple):
    help: str
    action: Callable[[], object]


class View:
    """The camera's picture with the overlay. Subclass it to show something else."""

    shows_camera = True
    """If False, the app shows and saves only what `picture` returns: there is no inspection view."""
    shows_text = True
    """If False, the window adds no status, help or REC mark."""

    def update(self, frame: Frame, faces: Sequence[Face]) -> None:
        """Called once for every tracked frame, before `picture`."""
        self._trail.update(frame.seconds, faces)

    def picture(self, frame: Frame, faces: Sequence[Face], mirrored: bool) -> Image:
        """Called any number of times for a frame. Only a camera's window asks for it mirrored."""
        return draw(frame.image, self._trail.on(faces), mirrored=mirrored)

    def keys(self) -> Mapping[str, Key]:
        """More keys for the window, by lower-case character."""
        return {}

    @cached_property
    def _trail(self) -> EventTrail:
        return EventTrail()
