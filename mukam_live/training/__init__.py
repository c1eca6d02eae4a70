"""Learns models from labelled photos, through the feature code that runs them."""
