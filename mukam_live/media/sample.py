"""A short clip that needs no camera, staged by moving a portrait.

portrait.jpg is part of NASA's photograph of astronaut Eileen Collins, in the public domain, as scikit-image ships it.
"""

import math
from collections.abc import Generator
from functools import cache
from pathlib import Path

import cv2
import numpy as np

from mukam_live.arrays import Image
from mukam_live.media.source import Frame, StoredSource

_SIZE = (640, 480)
_SECONDS = 8
_NOSE = (225.0, 122.0)  # In the portrait.


class Sample(StoredSource):
    name = "sample"
    duration = _SECONDS

    def __init__(self) -> None:
        super().__init__(self._frames())

    def _frames(self) -> Generator[Frame, None, None]:
        for index in range(round(_SECONDS * self.fps)):
            yield Frame(sample_image(index / self.fps), index / self.fps, index + 1)


def sample_image(seconds: float) -> Image:
    """The head sways, tilts and leans in, and ends where it began."""
    phase = 2 * math.pi * seconds / _SECONDS
    motion = cv2.getRotationMatrix2D(_NOSE, 11 * math.sin(3 * phase), 2.15 - 0.25 * math.cos(phase))
    motion[:, 2] += np.array([320 + 70 * math.sin(2 * phase), 215 + 14 * math.sin(4 * phase)]) - _NOSE
    return np.asarray(cv2.warpAffine(_portrait(), motion, _SIZE, borderMode=cv2.BORDER_REFLECT), np.uint8)


@cache
def _portrait() -> Image:
    content = np.fromfile(Path(__file__).with_name("portrait.jpg"), np.uint8)
    return np.asarray(cv2.imdecode(content, cv2.IMREAD_COLOR), np.uint8)
