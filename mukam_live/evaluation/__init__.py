"""Scores a landmark model on labelled photos."""

from mukam_live.evaluation.scores import Evaluation, evaluate, rmse

__all__ = ["Evaluation", "evaluate", "rmse"]
