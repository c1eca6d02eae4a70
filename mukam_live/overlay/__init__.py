"""Drawing faces, the window's status text, and the inspection view."""

from mukam_live.overlay.canvas import Canvas
from mukam_live.overlay.faces import LAYERS, Layer, draw

__all__ = ["LAYERS", "Canvas", "Layer", "draw"]
