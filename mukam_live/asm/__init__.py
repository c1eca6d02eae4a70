"""An Active Shape Model started from face components (Qu, Fang, Cheng and Liu)."""

from mukam_live.asm.fitter import AsmFitter
from mukam_live.asm.weights import AsmWeights

__all__ = ["AsmFitter", "AsmWeights"]
