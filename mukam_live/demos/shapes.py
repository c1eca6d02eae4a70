"""Outlines for the demos' art."""

import math

import numpy as np


def oval(x: float, y: float, width: float, height: float, squareness: float = 2, turn: float = 1) -> np.ndarray:
    """Points around (x, y), clockwise from the top, for `turn` of a full turn. Above 2, it bulges toward a box."""
    angles = np.linspace(0, math.tau * turn, 65)
    circle = np.column_stack([np.sin(angles), -np.cos(angles)])
    return np.sign(circle) * abs(circle) ** (2 / squareness) * (width / 2, height / 2) + (x, y)


def arc(x: float, y: float, width: float, sag: float, roundness: float = 1) -> np.ndarray:
    """A curve from left to right whose ends are level with `y`, and whose middle hangs `sag` below them."""
    along = -np.cos(np.linspace(0, math.pi, 25))
    return np.column_stack([x + along * width / 2, y + sag * (1 - along**2) ** (1 / roundness)])


def at_depth(outline: np.ndarray, depths: np.ndarray | float) -> np.ndarray:
    return np.column_stack([outline, np.broadcast_to(depths, len(outline))])
