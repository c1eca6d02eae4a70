"""Numba kernels that turn pixels into descriptors."""
