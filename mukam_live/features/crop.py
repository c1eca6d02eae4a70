"""Cuts a scaled and turned grey crop straight out of a frame, so that its cost does not grow with the frame."""

import numpy as np

from mukam_live import simd
from mukam_live.arrays import Floats, Image, Pixels
from mukam_live.compiled import kernel
from mukam_live.errors import InputError

MAX_SIDE = 16384
"""The longest side of a picture, in pixels. Byte offsets then fit in 31 bits."""

_WORD = 8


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

    Each crop pixel averages `taps` bilinear samples spread over its area: 1, 2, 5 or 13 cover it evenly.
    """
    rows, columns = crop.shape
    offsets = np.empty(columns, np.int32)
    fractions = np.empty((2, columns), np.float32)
    words = np.empty((2, columns), np.uint64)
    lattice_step = round(np.sqrt(max(2 * taps - 1, 1)))
    for y in range(rows):
        row = crop[y]
        row[:] = 0
        for tap in range(taps):
            within = complex(tap + 0.5, tap * lattice_step % taps + 0.5) / taps - (0.5 + 0.5j)
            _locate(pixels, turn, turn * (within + 1j * y) + shift, offsets, fractions)
            _fetch(pixels, offsets, words)
            _blend(words, pixels.shape[2], fractions, np.float32(1 / taps), row)


@kernel
def _locate(pixels: Pixels, step: complex, first: complex, offsets: np.ndarray, fractions: Floats) -> None:
    height, width, channels = pixels.shape
    zero, right, bottom = np.float32(0), np.float32(width - 1), np.float32(height - 1)
    for i in range(len(offsets)):
        along = np.float32(np.int32(i))
        x = np.float32(first.real) + np.float32(step.real) * along
        y = np.float32(first.imag) + np.float32(step.imag) * along
        x = min(x, right) if x > zero else zero  # In this order NaN becomes 0.
        y = min(y, bottom) if y > zero else zero
        column, row = min(np.int32(x), np.int32(width - 2)), min(np.int32(y), np.int32(height - 2))
        offsets[i] = (row * width + column) * channels
        fractions[0, i], fractions[1, i] = x - np.float32(column), y - np.float32(row)


@kernel
def _fetch(pixels: Pixels, offsets: np.ndarray, words: np.ndarray) -> None:
    """One word holds two neighbouring pixels, so two loads give all four."""
    stride, last = pixels.shape[1] * pixels.shape[2], pixels.size - _WORD
    if offsets[0] + 2 * stride <= last and offsets[-1] + 2 * stride <= last:
        for i in range(len(offsets)):
            words[0, i] = simd.load_word(pixels, offsets[i])
            words[1, i] = simd.load_word(pixels, offsets[i] + stride)
        return
    for i in range(len(offsets)):
        for row in range(2):
            wanted = offsets[i] + row * stride
            safe = min(wanted, last)  # A word must not reach past the picture's last byte.
            words[row, i] = simd.load_word(pixels, safe) >> np.uint64(8 * (wanted - safe))


@kernel
def _blend(words: np.ndarray, channels: int, fractions: Floats, weight: float, row: Floats) -> None:
    next_pixel, next_channel = np.uint64(8 * channels), np.uint32(8 if channels > 1 else 0)
    for i in range(len(row)):
        top, bottom = _grey(words[0, i], next_channel), _grey(words[1, i], next_channel)
        top += fractions[0, i] * (_grey(words[0, i] >> next_pixel, next_channel) - top)
        bottom += fractions[0, i] * (_grey(words[1, i] >> next_pixel, next_channel) - bottom)
        row[i] += weight * (top + fractions[1, i] * (bottom - top))


@kernel
def _grey(word: np.uint64, next_channel: np.uint32) -> np.float32:
    blue = np.uint32(word)
    green = np.uint32(blue >> next_channel)
    red = np.uint32(green >> next_channel)
    return (
        np.float32(0.114) * np.float32(np.uint8(blue))
        + np.float32(0.587) * np.float32(np.uint8(green))
        + np.float32(0.299) * np.float32(np.uint8(red))
    )
