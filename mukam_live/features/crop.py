"""Cuts a scaled and turned grey crop straight out of a frame, so that its cost does not grow with the frame."""

import numpy as np

from mukam_live import simd
from mukam_live.arrays import MAX_SIDE, Floats, Image, Pixels
from mukam_live.compiled import kernel
from mukam_live.errors import InputError

_WORD, _ROWS_AHEAD = 8, 3


def as_pixels(image: Image) -> Pixels:
    """Check a user's picture, and view it as read-only, contiguous (height, width, channels), at least 3×3."""
    if not isinstance(image, np.ndarray):
        raise InputError(f"the image must be a numpy array, not {type(image).__name__}")
    if image.dtype != np.uint8:
        raise InputError(f"the image must be uint8, not {image.dtype}")
    pixels = image[:, :, None] if image.ndim == 2 else image.view()
    if pixels.ndim != 3 or pixels.shape[2] not in (1, 3, 4) or not pixels.size:
        raise InputError(f"the image must be grey (h, w), BGR (h, w, 3) or BGRA (h, w, 4), not {image.shape}")
    height, width, _ = pixels.shape
    if max(height, width) > MAX_SIDE:
        raise InputError(f"the image is {width}×{height}; the limit is {MAX_SIDE} pixels a side")
    if min(height, width) < 3:
        pixels = np.pad(pixels, ((0, 2), (0, 2), (0, 0)), "edge")
    pixels = np.ascontiguousarray(pixels)
    pixels.flags.writeable = False
    return pixels


@kernel
def crop_grey(pixels: Pixels, turn: complex, shift: complex, taps: int, crop: Floats) -> None:
    """Fill `crop[y, x]` with the grey level (0 to 255) at `turn * (x + iy) + shift`. Edges repeat.

    Each crop pixel averages `taps` bilinear samples spread over its area: 1, 2, 5 or 13 cover it evenly. A lone
    sample of a much finer picture spreads its four corners instead, on rows a power of two apart, so that all crops of
    a large frame read the same few rows. Each inner loop does one thing to a whole row, so that it vectorises.
    """
    height, width, channels = pixels.shape
    rows, columns = crop.shape
    count, stride, last = -(-columns // simd.LANES) * simd.LANES, width * channels, pixels.size - _WORD
    offsets, fractions = np.empty(count, np.uint32), np.empty((2, count), np.float32)
    colours, greys = np.empty((4, count), np.uint32), np.empty((4, count), np.int32)
    row = np.empty(count, np.float32)

    gap = 1
    while taps == 1 and 3 * gap <= abs(turn) and 2 * gap < min(width, height):
        gap *= 2
    beside, below, lead, per_gap = gap * channels, gap * stride, np.float32((gap - 1) / 2), np.float32(1 / gap)
    zero, right, bottom = np.float32(0), np.float32(width - 1), np.float32(height - 1)
    lattice_step = int(np.sqrt(2 * taps - 1) + 1e-3)
    # A new frame is not in the cache, and waiting for it would take longer than all the rest.
    ahead = int(_ROWS_AHEAD * turn.real / gap) * below - int(_ROWS_AHEAD * turn.imag) * channels
    per_line = max(1, 8 // gap)

    for y in range(rows):
        for tap in range(taps):
            within = complex(tap + 0.5, tap * lattice_step % taps + 0.5) * (1 / taps) - (0.5 + 0.5j)
            first = turn * (within + 1j * y) + shift
            for i in range(count):
                across = np.float32(first.real) + np.float32(turn.real) * np.float32(np.int32(i))
                down = np.float32(first.imag) + np.float32(turn.imag) * np.float32(np.int32(i))
                across = min(across, right) if across > zero else zero  # In this order NaN becomes 0.
                down = min(down, bottom) if down > zero else zero
                left = min(np.int32(max(across - lead, zero)), np.int32(width - 1 - gap))
                top = min(np.int32(np.int32(down) & np.int32(-gap)), np.int32(height - 1 - gap))
                offsets[i] = np.int32(top * np.int32(stride)) + np.int32(left * np.int32(channels))
                fractions[0, i] = (across - np.float32(left)) * per_gap
                fractions[1, i] = (down - np.float32(top)) * per_gap

            for i in range(0, count, per_line):
                simd.prefetch(pixels, offsets[i] + ahead)
                simd.prefetch(pixels, offsets[i] + ahead + below)
            if max(offsets[0], offsets[-1]) + below + 2 * stride <= last:
                for i in range(count):
                    upper, lower = offsets[i], offsets[i] + below
                    colours[0, i] = simd.load_word(pixels, upper)
                    colours[1, i] = simd.load_word(pixels, upper + beside)
                    colours[2, i] = simd.load_word(pixels, lower)
                    colours[3, i] = simd.load_word(pixels, lower + beside)
            else:
                for corner in range(4):
                    for i in range(count):
                        wanted = offsets[i] + corner // 2 * below + corner % 2 * beside
                        safe = min(wanted, last)  # A word must not reach past the picture's last byte.
                        colours[corner, i] = simd.load_word(pixels, safe) >> np.uint64(8 * (wanted - safe))

            for corner in range(4):
                for i in range(count):
                    greys[corner, i] = luma(colours[corner, i], channels)
            for i in range(0, count, simd.LANES):
                upper, lower = simd.load(greys, i), simd.load(greys, 2 * count + i)
                upper += simd.load(fractions, i) * (simd.load(greys, count + i) - upper)
                lower += simd.load(fractions, i) * (simd.load(greys, 3 * count + i) - lower)
                level = (upper + simd.load(fractions, count + i) * (lower - upper)) * simd.splat(1 / (256 * taps))
                simd.store(row, i, level + simd.load(row, i) if tap else level)
        for i in range(columns):
            crop[y, i] = row[i]


@kernel
def luma(colour: np.uint32, channels: int) -> np.uint32:
    """256 times the grey level (BT.601) of the pixel in the low bytes. One product weighs both blue and red."""
    outer, green = (np.uint32(29 << 16 | 77), np.uint32(150)) if channels > 1 else (np.uint32(256 << 16), np.uint32(0))
    blue_and_red = np.uint32(np.uint32(colour & 0xFF00FF) * outer) >> np.uint32(16)
    return np.uint32(blue_and_red + np.uint8(colour >> np.uint32(8)) * green)
