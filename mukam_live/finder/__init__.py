"""Finds faces: a tiny network proposes places at every scale, and a larger one judges and aligns the best."""

from mukam_live.finder.detection import Detection
from mukam_live.finder.search import Finder, FinderWeights

__all__ = ["Detection", "Finder", "FinderWeights"]
