"""The features that the paper compares with SIFT (§4.1).

Each gives `[scale, landmark, k, value]` for `places[landmark, k]`. As with `sift`, these are square roots, which the
machine squares again.
"""

import numpy as np
import scipy.fft

from mukam_live.arrays import Array, Floats, Image
from mukam_live.compiled import kernel
from mukam_live.mukam.paper.box import CANVAS, grey_planes, on_canvas, sift
from mukam_live.training.paper.faces import nearest_pixels
from mukam_live.training.paper.first_stage import grey_patches

FREQUENCIES = np.pi / np.array([2, 4, 8])
ORIENTATIONS = np.arange(6) * np.pi / 6
SIGMA = np.pi
NEIGHBOURS = ((-1, -1), (-1, 0), (-1, 1), (0, 1), (1, 1), (1, 0), (1, -1), (0, -1))
"""Rows and columns, clockwise."""
PATTERN_BINS = 64
"""The 58 uniform patterns, a bin for all others, and padding to whole vectors."""


def _gabor_spectra() -> Array:
    """Eq. 1, whose last term takes out the filter's mean."""
    steps = scipy.fft.fftfreq(CANVAS, 1 / CANVAS)
    z, k = steps + 1j * steps[:, None], (FREQUENCIES[:, None] * np.exp(1j * ORIENTATIONS))[:, :, None, None]
    envelope = abs(k) ** 2 / SIGMA**2 * np.exp(-(abs(k * z) ** 2) / (2 * SIGMA**2))
    return scipy.fft.fft2(envelope * (np.exp(1j * (k.conj() * z).real) - np.exp(-(SIGMA**2) / 2))).astype(np.complex64)


def _pattern_bins() -> Array:
    codes = np.arange(256, dtype=np.uint8)
    uniform = np.bitwise_count(codes ^ (codes >> 1 | codes << 7)) <= 2
    return np.where(uniform, uniform.cumsum() - 1, uniform.sum()).astype(np.uint8)


_SPECTRA, _BINS = _gabor_spectra(), _pattern_bins()


def gabor_magnitudes(grey: Image) -> Floats:
    """(frequencies, orientations, CANVAS, CANVAS)"""
    return abs(scipy.fft.ifft2(_SPECTRA * scipy.fft.fft2(on_canvas(grey)), overwrite_x=True))


def binary_patterns(maps: Floats) -> Array:
    """Eq. 2 over the last two axes, whose edges wrap round."""
    codes = np.zeros(maps.shape, np.uint8)
    for bit, (row, column) in enumerate(NEIGHBOURS):
        codes |= (np.roll(maps, (-row, -column), (-2, -1)) >= maps).view(np.uint8) << bit
    return codes


def grey_levels(grey: Image, places: Floats) -> Floats:
    """S1's 7×7 patches at four scales, without CLAHE."""
    return np.sqrt(grey_patches(grey_planes(grey), places)).transpose(2, 0, 1, 3).copy()


def gabor(grey: Image, places: Floats) -> Floats:
    """For each frequency, the six magnitudes on a 4×4 grid whose step is one wavelength."""
    x, y = np.moveaxis(nearest_pixels(places), -1, 0)[..., None, None]
    described = []
    for scale, maps in enumerate(gabor_magnitudes(grey)):
        steps = np.array([-6, -2, 2, 6]) << scale
        described.append(np.moveaxis(maps[:, y + steps[:, None], x + steps], 0, 2).reshape(*places.shape[:2], -1))
    return np.sqrt(described)


def lgbp(grey: Image, places: Floats) -> Floats:
    """For each frequency, the six magnitudes' histograms of uniform patterns, in a window two wavelengths wide."""
    counts = _histograms(_BINS[binary_patterns(gabor_magnitudes(grey))], nearest_pixels(places).reshape(-1, 2))
    return np.sqrt(counts).reshape(len(FREQUENCIES), *places.shape[:2], -1)


@kernel
def _histograms(bins: Array, pixels: Array) -> Floats:
    scales, orientations, _, _ = bins.shape
    shares = np.zeros((scales, len(pixels), orientations, PATTERN_BINS), np.float32)
    for scale in range(scales):
        reach = 4 << scale
        share = np.float32(1 / (orientations * (2 * reach + 1) ** 2))
        for i in range(len(pixels)):
            for y in range(pixels[i, 1] - reach, pixels[i, 1] + reach + 1):
                for x in range(pixels[i, 0] - reach, pixels[i, 0] + reach + 1):
                    for orientation in range(orientations):
                        shares[scale, i, orientation, bins[scale, orientation, y, x]] += share
    return shares


FEATURES = {"grey levels": grey_levels, "Gabor": gabor, "LGBP": lgbp, "SIFT": sift}
