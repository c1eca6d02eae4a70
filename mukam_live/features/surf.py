"""The SURF descriptor (Bay, Tuytelaars and Van Gool, 2006) at scale 1, where a Haar wavelet spans a few pixels."""

import cv2
import numpy as np

from mukam_live.arrays import Array, Floats, Points
from mukam_live.compiled import kernel

SIZES = (64, 128)
SAMPLES = 20
"""Along a side of the square that is described: 4 sub-regions of 5."""

_RADIUS = 6
_SECTORS = 36
_WINDOW = _SECTORS // 6


def describe_surf(grey: Floats, points: Points, size: int) -> Floats:
    """A unit vector of 64 or 128 numbers for each point, turned to the point's dominant orientation."""
    fine, coarse = _haar(grey, 1), _haar(grey, 2)
    sectors = (np.arctan2(coarse[..., 1], coarse[..., 0]) // (2 * np.pi / _SECTORS)).astype(np.intp) % _SECTORS
    directions = _orientations(coarse, sectors, points, _gaussian(2 * _RADIUS + 1, 2.5))
    sums = _sum_responses(fine, points, directions, _gaussian(SAMPLES, 3.3))
    vectors = (sums if size == 128 else sums.sum(3)).reshape(len(points), size)
    return vectors / (np.linalg.norm(vectors, axis=1, keepdims=True) + np.float32(1e-6))


def _haar(grey: Floats, reach: int) -> Array:
    """(rows, columns, 2): the wavelets in x and y, with each lobe `reach` pixels wide, centred on the pixel."""
    lobes = np.sign(np.arange(-reach, reach + 1, dtype=np.float32))
    box = np.ones_like(lobes)
    return np.dstack([cv2.sepFilter2D(grey, -1, *pair) for pair in ((lobes, box), (box, lobes))])


def _gaussian(side: int, sigma: float) -> Array:
    line = np.exp(-0.5 * ((np.arange(side, dtype=np.float32) - (side - 1) / 2) / sigma) ** 2)
    return np.outer(line, line)


@kernel
def _pixel(responses: Floats, place: complex) -> tuple[int, int]:
    rows, columns, _ = responses.shape
    return min(max(int(place.imag + 0.5), 0), rows - 1), min(max(int(place.real + 0.5), 0), columns - 1)


@kernel
def _orientations(responses: Floats, sectors: Array, points: Points, weights: Floats) -> Array:
    """The direction of the longest sum of the responses near each point that lie in one window of 60 degrees."""
    directions = np.ones(len(points), np.complex128)
    sums = np.empty(_SECTORS, np.complex128)
    for i in range(len(points)):
        sums[:] = 0
        for down in range(-_RADIUS, _RADIUS + 1):
            for across in range(-_RADIUS, _RADIUS + 1):
                if across**2 + down**2 <= _RADIUS**2:
                    y, x = _pixel(responses, complex(points[i, 0] + across, points[i, 1] + down))
                    weight = weights[down + _RADIUS, across + _RADIUS]
                    sums[sectors[y, x]] += complex(weight * responses[y, x, 0], weight * responses[y, x, 1])
        longest = 1e-12
        window = sums[:_WINDOW].sum()
        for first in range(_SECTORS):
            length = window.real**2 + window.imag**2
            if length > longest:
                longest = length
                directions[i] = window * (1 / np.sqrt(length))
            window += sums[(first + _WINDOW) % _SECTORS] - sums[first]
    return directions


@kernel
def _sum_responses(responses: Floats, points: Points, directions: Array, weights: Floats) -> Floats:
    """(points, 16, 4, 2): each sub-region's Σdx, Σdy, Σ|dx| and Σ|dy|, split by the sign of the other response."""
    sums = np.zeros((len(points), 16, 4, 2), np.float32)
    for i in range(len(points)):
        corner = complex(points[i, 0], points[i, 1]) - directions[i] * (1 + 1j) * ((SAMPLES - 1) / 2)
        for row in range(SAMPLES):
            for column in range(SAMPLES):
                y, x = _pixel(responses, corner + directions[i] * complex(column, row))
                turned = complex(responses[y, x, 0], responses[y, x, 1]) * directions[i].conjugate()
                dx, dy = weights[row, column] * turned.real, weights[row, column] * turned.imag
                region = row // 5 * 4 + column // 5
                sums[i, region, 0, int(dy < 0)] += dx
                sums[i, region, 1, int(dx < 0)] += dy
                sums[i, region, 2, int(dy < 0)] += abs(dx)
                sums[i, region, 3, int(dx < 0)] += abs(dy)
    return sums
