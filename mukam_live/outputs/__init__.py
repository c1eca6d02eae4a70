"""Where results go: recordings, annotated photos and exports."""

from mukam_live.outputs.exporter import Exporter
from mukam_live.outputs.recorder import Recorder
from mukam_live.outputs.sink import Sink

__all__ = ["Exporter", "Recorder", "Sink"]
