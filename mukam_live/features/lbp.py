"""Uniform local binary patterns (Ojala, Pietikäinen and Mäenpää, 2002), from 3×3 neighbourhoods."""

import numpy as np

from mukam_live.arrays import Array, Floats

LBP_WORDS = 59
"""One for each of the 58 patterns with at most two changes round the ring, and one for all the others."""

_RING = ((0, 0), (0, 1), (0, 2), (1, 2), (2, 2), (2, 1), (2, 0), (1, 0))
_UNIFORM = np.array([(code ^ (code >> 1 | (code & 1) << 7)).bit_count() <= 2 for code in range(256)])
_WORDS = np.where(_UNIFORM, _UNIFORM.cumsum() - 1, LBP_WORDS - 1).astype(np.uint8)


def lbp_words(grey: Floats) -> Array:
    """Each pixel's pattern, numbered from 0 to 58. Edges repeat."""
    height, width = grey.shape
    padded, codes = np.pad(grey, 1, "edge"), np.zeros(grey.shape, np.uint8)
    for bit, (y, x) in enumerate(_RING):
        codes |= (padded[y : y + height, x : x + width] >= grey).view(np.uint8) << bit
    return _WORDS[codes]
