"""Head pose, expressions and events."""

from mukam_live.signals.anatomy import anatomy_of
from mukam_live.signals.reader import SignalReader

__all__ = ["SignalReader", "anatomy_of"]
