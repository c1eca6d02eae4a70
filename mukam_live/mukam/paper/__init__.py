"""MuKAM as published: Algorithm 1 from a cold start, with exact kernel machines and no learned corrections."""

from mukam_live.mukam.paper.fitter import PaperFitter, PaperWeights

__all__ = ["PaperFitter", "PaperWeights"]
