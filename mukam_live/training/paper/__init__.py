"""Trains MuKAM as published (§6.1)."""

from mukam_live.training.paper.train import train_paper

__all__ = ["train_paper"]
