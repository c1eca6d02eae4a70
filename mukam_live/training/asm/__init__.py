"""Trains the component Active Shape Model."""

from mukam_live.training.asm.components import FEATURES
from mukam_live.training.asm.train import train_asm

__all__ = ["FEATURES", "train_asm"]
