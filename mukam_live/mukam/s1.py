"""S1: linear grey-level experts, convolved over a small ROI per landmark. Their maxima are the candidates (§4.3.1)."""

from typing import Any

import numpy as np

from mukam_live import simd
from mukam_live.arrays import Array, Floats
from mukam_live.compiled import kernel

ROI = 8
"""The side of a response map. Two of its rows fill a vector."""
_ROWS, _COLUMNS = np.indices((ROI, ROI), np.float32)


@kernel
def blur_planes(planes: Floats) -> None:
    """Fill each later plane with a blurred copy of the one before it, for the filters whose taps lie further apart."""
    count, _, side = planes.shape
    area = side * side
    for plane in range(1, count):
        gap = 1 << (plane - 1)
        margin = gap * (side + 1)
        for first in range(margin, area - margin, simd.LANES):
            at = (plane - 1) * area + min(first, area - margin - simd.LANES)
            total = simd.splat(0)
            for row, weight in ((at - gap * side, 1 / 16), (at, 2 / 16), (at + gap * side, 1 / 16)):
                middle, ends = simd.load(planes, row), simd.load(planes, row - gap) + simd.load(planes, row + gap)
                total += (middle + middle + ends) * simd.splat(weight)
            simd.store(planes, at + area, total)


@kernel
def place_rois(points: Array, filters: Floats, side: int, corners: Array) -> None:
    """The top left of an ROI around each point, moved as far into the crop as the filters need."""
    reach = (filters.shape[2] // 2 + 1) << (filters.shape[1] - 1)
    for i in range(len(points)):
        for axis in range(2):
            wanted = points[i, axis] - ROI / 2 + 1
            corners[i, axis] = int(min(wanted, side - ROI - reach)) if wanted > reach else reach


@kernel
def convolve(planes: Floats, filters: Floats, corners: Array, responses: Floats) -> None:
    """Eq. 12 for each pixel of each ROI. In `filters[landmark, scale]`, taps are `1 << scale` pixels apart."""
    landmarks, scales, taps, _ = filters.shape
    side = planes.shape[2]
    for i in range(landmarks):
        s0 = s1 = s2 = s3 = simd.splat(0)
        for scale in range(scales):
            gap = 1 << scale
            origin = (scale * side + corners[i, 1] - taps // 2 * gap) * side + corners[i, 0] - taps // 2 * gap
            for row in range(taps):
                for column in range(taps):
                    weight = simd.load_one(filters, ((i * scales + scale) * taps + row) * taps + column)
                    at = origin + (row * side + column) * gap
                    s0 += weight * simd.two_rows(planes, at, side)
                    s1 += weight * simd.two_rows(planes, at + 2 * side, side)
                    s2 += weight * simd.two_rows(planes, at + 4 * side, side)
                    s3 += weight * simd.two_rows(planes, at + 6 * side, side)
        for k, sums in enumerate((s0, s1, s2, s3)):
            simd.store(responses, i * ROI * ROI + k * simd.LANES, sums)


@kernel
def favour_near(responses: Floats, corners: Array, points: Array, reach: float) -> None:
    """Lower each map by its standard deviation at `reach` pixels from the start, and with the square of that distance.

    A sure start thereby shrinks the ROI, and a maximum on a plain edge does not slide along it.
    """
    area = ROI * ROI
    for i in range(len(responses)):
        total = squares = simd.splat(0)
        first = simd.load_one(responses, i * area)
        for at in range(i * area, (i + 1) * area, simd.LANES):
            values = simd.load(responses, at) - first
            total, squares = total + values, squares + values * values
        variance = simd.total(squares) / area - (simd.total(total) / area) ** 2
        slope = simd.splat((np.sqrt(max(variance, 0)) + 1e-4) / reach**2)
        x, y = simd.splat(points[i, 0] - corners[i, 0]), simd.splat(points[i, 1] - corners[i, 1])
        for at in range(0, area, simd.LANES):
            across, down = simd.load(_COLUMNS, at) - x, simd.load(_ROWS, at) - y
            lowered = simd.load(responses, i * area + at) - slope * (across * across + down * down)
            simd.store(responses, i * area + at, lowered)


@kernel
def find_maxima(responses: Floats, corners: Array, candidates: Floats, counts: Array) -> None:
    """Each map's highest 3×3 maxima, best first, to a fraction of a pixel. Places past its count repeat the best."""
    landmarks, rows, columns = responses.shape
    most, stride = candidates.shape[1], (columns + 2 + simd.LANES - 1) // simd.LANES * simd.LANES
    lowest = np.float32(-1e30)
    framed = np.full((rows + 3, stride), lowest)
    around = np.empty((rows, stride), np.float32)
    peaks = np.empty(rows * columns, np.int64)
    for i in range(landmarks):
        for y in range(rows):
            for x in range(columns):
                framed[y + 1, x + 1] = responses[i, y, x]
        for at in range(0, around.size, simd.LANES):
            highest = simd.splat(lowest)
            for row in range(at, at + 3 * stride, stride):
                for neighbour in range(row, row + 3):
                    highest = simd.maximum(highest, simd.load(framed, neighbour))
            simd.store(around, at, highest)
        found = 0
        for y in range(rows):
            for x in range(columns):
                peaks[found] = y << 16 | x
                found += responses[i, y, x] >= around[y, x]
        counts[i] = min(found, most)
        for k in range(counts[i]):
            best, height = k, lowest
            for other in range(k, found):
                value = responses[i, peaks[other] >> 16, peaks[other] & 0xFFFF]
                best, height = (other, value) if value > height else (best, height)
            y, x = peaks[best] >> 16, peaks[best] & 0xFFFF
            peaks[best] = peaks[k]
            across = _vertex(framed[y + 1, x], height, framed[y + 1, x + 2]) if 0 < x < columns - 1 else 0
            down = _vertex(framed[y, x + 1], height, framed[y + 2, x + 1]) if 0 < y < rows - 1 else 0
            candidates[i, k, 0], candidates[i, k, 1] = corners[i, 0] + x + across, corners[i, 1] + y + down
        for k in range(counts[i], most):
            candidates[i, k, 0], candidates[i, k, 1] = candidates[i, 0, 0], candidates[i, 0, 1]


@kernel
def _vertex(before: float, peak: Any, after: float) -> float:
    """Where the parabola through three neighbours is highest."""
    return (after - before) / (2 * (2 * peak - before - after) + 1e-12)
