"""Follows faces through video: warm starts, loss, identity and smoothing."""
