"""A real-time webcam face tracker for the CPU."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from mukam_live.errors import DataError, InputError, ModelError, MukamError, OutputError, SourceError

if TYPE_CHECKING:
    from mukam_live.app import Key, Summary, View, run
    from mukam_live.media import Frame, Source, open_source
    from mukam_live.outputs import Exporter, Recorder, Sink
    from mukam_live.outputs.opentrack import OpentrackSender
    from mukam_live.outputs.osc import OscSender
    from mukam_live.overlay import Canvas, draw
    from mukam_live.results import Event, Expression, Face, Pose
    from mukam_live.tracking import Tracker

__all__ = [
    "Canvas",
    "DataError",
    "Event",
    "Exporter",
    "Expression",
    "Face",
    "Frame",
    "InputError",
    "Key",
    "ModelError",
    "MukamError",
    "OpentrackSender",
    "OscSender",
    "OutputError",
    "Pose",
    "Recorder",
    "Sink",
    "Source",
    "SourceError",
    "Summary",
    "Tracker",
    "View",
    "draw",
    "open_source",
    "run",
]

# Each is imported on first use, so that a program pays only for the parts that it needs.
_HOMES = {
    "app": ("Key", "Summary", "View", "run"),
    "media": ("Frame", "Source", "open_source"),
    "outputs": ("Exporter", "Recorder", "Sink"),
    "outputs.opentrack": ("OpentrackSender",),
    "outputs.osc": ("OscSender",),
    "overlay": ("Canvas", "draw"),
    "results": ("Event", "Expression", "Face", "Pose"),
    "tracking": ("Tracker",),
}


def __getattr__(name: str) -> Any:
    for home, names in _HOMES.items():
        if name in names:
            return getattr(import_module(f"{__name__}.{home}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
