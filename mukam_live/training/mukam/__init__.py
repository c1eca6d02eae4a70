"""Trains the live MuKAM model."""
