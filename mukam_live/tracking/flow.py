"""Lucas-Kanade flow between two small crops of a face: one robust similarity, and each point's own clear motion."""

import numpy as np

from mukam_live import simd
from mukam_live.arrays import Array, Floats
from mukam_live.compiled import kernel

WINDOW = 8
_TAPER = np.sin(np.pi * (np.arange(WINDOW) + 0.8) / (WINDOW + 0.6))
_WEIGHTS = (np.outer(_TAPER, _TAPER) / _TAPER.sum() ** 2).astype(np.float32)

XX, XY, YY, PULL_X, PULL_Y, MISFIT = range(6)
"""A window's measurements: its gradients' covariance, their covariance with the change, and the change's variance."""


@kernel
def halve(crop: Floats, half: Floats) -> None:
    for y in range(len(half)):
        for x in range(len(half)):
            upper, lower = (
                crop[2 * y, 2 * x] + crop[2 * y, 2 * x + 1],
                crop[2 * y + 1, 2 * x] + crop[2 * y + 1, 2 * x + 1],
            )
            half[y, x] = np.float32(0.25) * (upper + lower)


@kernel
def follow_head(
    before: Floats, after: Floats, places: Array, turn: complex, shift: complex, rounds: int
) -> tuple[complex, complex, float, float]:
    """Refine the similarity that takes `before` to `after`, from windows around the complex `places`.

    Also gives the pixels' noise variance, and the typical misfit as a share of the windows' gradient energy.
    """
    sums, noise, misfit = np.empty((len(places), 6), np.float32), 1.0, 0.0
    for _ in range(rounds):
        roots = energy = 0.0
        for i in range(len(places)):
            _measure(before, after, places[i], (turn - 1) * places[i] + shift, sums[i])
            roots += np.sqrt(np.sqrt(sums[i, MISFIT]))  # As robust as a median needs to be here, and cheaper.
            energy += np.sqrt(np.sqrt(sums[i, XX] + sums[i, YY]))
        noise = (roots / len(places)) ** 4 + 0.02
        misfit = noise / ((energy / len(places)) ** 4 + 1e-6)
        more_turn, more_shift = _similarity_step(sums, places, noise)
        turn, shift = turn + more_turn, shift + more_shift
        if abs(more_turn * places[0] + more_shift) + abs(more_turn) * len(before) / 2 < 0.12:
            break
    return turn, shift, noise, misfit


@kernel
def follow_points(before: Floats, after: Floats, places: Array, turn: complex, shift: complex, noise: float) -> Array:
    """Each place's motion beyond the head's, as far as it stands clear of the noise."""
    sums, motions = np.empty(6, np.float32), np.zeros(len(places), np.complex128)
    for i in range(len(places)):
        rigid, own, clarity = (turn - 1) * places[i] + shift, 0j, 0.0
        for attempt in range(3):
            _measure(before, after, places[i], rigid + own, sums)
            damping = 0.02 * (sums[XX] + sums[YY]) + 0.1 * noise
            xx, xy, yy = sums[XX] + damping, sums[XY], sums[YY] + damping
            x, y = sums[PULL_X], sums[PULL_Y]
            step = complex(yy * x - xy * y, xx * y - xy * x) * (1 / (xx * yy - xy * xy))
            own += step
            if attempt == 0:
                explained = (step.real * x + step.imag * y) / noise
                clarity = min((explained - 0.22) / 0.13, 1.0)
            if not clarity > 0:
                break
        if clarity > 0 and own.real**2 + own.imag**2 < (WINDOW / 2) ** 2:
            motions[i] = own * clarity
    return motions


@kernel
def _measure(before: Floats, after: Floats, place: complex, motion: complex, sums: Floats) -> None:
    side = len(before)
    column, row = int(_within(place.real - 3, 1, side - WINDOW - 1)), int(_within(place.imag - 3, 1, side - WINDOW - 1))
    x, y = _within(column + motion.real, 0, side - WINDOW - 1), _within(row + motion.imag, 0, side - WINDOW - 1)
    right, down = simd.splat(x - int(x)), simd.splat(y - int(y))
    mean_x = mean_y = mean_change = xx = xy = yy = pull_x = pull_y = misfit = simd.splat(0)
    for line in range(0, WINDOW, 2):
        old, new = (row + line) * side + column, (int(y) + line) * side + int(x)
        upper, lower = simd.two_rows(after, new, side), simd.two_rows(after, new + side, side)
        upper += right * (simd.two_rows(after, new + 1, side) - upper)
        lower += right * (simd.two_rows(after, new + side + 1, side) - lower)
        change = simd.two_rows(before, old, side) - (upper + down * (lower - upper))
        across = (simd.two_rows(before, old + 1, side) - simd.two_rows(before, old - 1, side)) * simd.splat(0.5)
        along = (simd.two_rows(before, old + side, side) - simd.two_rows(before, old - side, side)) * simd.splat(0.5)
        weight = simd.load(_WEIGHTS, line * WINDOW)
        a, b, c = weight * across, weight * along, weight * change
        mean_x, mean_y, mean_change = mean_x + a, mean_y + b, mean_change + c
        xx, xy, yy = xx + a * across, xy + a * along, yy + b * along
        pull_x, pull_y, misfit = pull_x + a * change, pull_y + b * change, misfit + c * change
    # Taking out the means makes the flow blind to a change of brightness.
    gx, gy, gc = simd.total(mean_x), simd.total(mean_y), simd.total(mean_change)
    sums[XX], sums[XY], sums[YY] = (
        max(simd.total(xx) - gx * gx, 0),
        simd.total(xy) - gx * gy,
        max(simd.total(yy) - gy * gy, 0),
    )
    sums[PULL_X], sums[PULL_Y] = simd.total(pull_x) - gx * gc, simd.total(pull_y) - gy * gc
    sums[MISFIT] = max(simd.total(misfit) - gc * gc, 0)


@kernel
def _within(value: float, low: float, high: float) -> float:
    return min(value, high) if value > low else low  # In this order NaN becomes `low`.


@kernel
def _similarity_step(sums: Floats, places: Array, noise: float) -> tuple[complex, complex]:
    """Weighted least squares. A window that changed more than most (a lip, a hand) counts for less."""
    system = np.zeros((4, 5))
    for i in range(len(places)):
        weight = 1 / (1 + (sums[i, MISFIT] / (1.2 * noise)) ** 4)
        x, y = places[i].real, places[i].imag
        by_x, by_y = (x, -y, 1.0, 0.0), (y, x, 0.0, 1.0)
        for row in range(4):
            a = weight * (sums[i, XX] * by_x[row] + sums[i, XY] * by_y[row])
            b = weight * (sums[i, XY] * by_x[row] + sums[i, YY] * by_y[row])
            for column in range(4):
                system[row, column] += a * by_x[column] + b * by_y[column]
            system[row, 4] += weight * (sums[i, PULL_X] * by_x[row] + sums[i, PULL_Y] * by_y[row])
    for pivot in range(4):
        system[pivot, pivot] += 1e-3
        for row in range(4):
            factor = system[row, pivot] / system[pivot, pivot] if row != pivot else 0.0
            for column in range(5):
                system[row, column] -= factor * system[pivot, column]
    turn = complex(system[0, 4] / system[0, 0], system[1, 4] / system[1, 1])
    return turn, complex(system[2, 4] / system[2, 2], system[3, 4] / system[3, 3])
