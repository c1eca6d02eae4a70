"""The arrays that pass between modules."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

MAX_SIDE = 16384
"""The longest side of a picture, in pixels. Byte offsets then fit in 31 bits."""

Array = NDArray[Any]

Image = NDArray[np.uint8]
"""A picture as users give it: grey, BGR or BGRA."""

Pixels = NDArray[np.uint8]
"""A picture as kernels read it: see `features.crop.as_pixels`."""

Points = NDArray[np.float64]
"""(n, 2), x then y, in pixels of the unmirrored picture, with pixel centres on integers."""

Floats = NDArray[np.float32]


def aligned_zeros(*shape: int) -> Floats:
    """Scratch memory that starts on a cache line, so that no vector straddles two."""
    size = int(np.prod(shape))
    memory = np.zeros(size + 16, np.float32)
    first = -memory.ctypes.data % 64 // 4
    return memory[first : first + size].reshape(shape)
