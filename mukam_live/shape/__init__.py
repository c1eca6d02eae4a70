"""Similarity transforms, the point distribution model and its Gauss-Newton fit."""
