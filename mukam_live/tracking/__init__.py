"""The Tracker: warm starts, loss, identity and smoothing."""

from mukam_live.tracking.tracker import Tracker

__all__ = ["Tracker"]
