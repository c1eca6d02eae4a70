"""From a source, through the tracker, to the outputs and the window."""

from mukam_live.app.loop import run
from mukam_live.app.summary import Summary
from mukam_live.app.view import Key, View

__all__ = ["Key", "Summary", "View", "run"]
