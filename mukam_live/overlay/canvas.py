"""Anti-aliased, sub-pixel drawing in the picture's own coordinates, on a copy that may be mirrored."""

from collections.abc import Iterable

import cv2
import numpy as np
from numpy.typing import ArrayLike

from mukam_live.arrays import Array, Image
from mukam_live.errors import InputError

Colour = tuple[int, int, int]
"""Blue, green, red."""

WHITE = (255, 255, 255)
_SHIFT = 4  # OpenCV takes positions in sixteenths of a pixel.
_FONT = cv2.FONT_HERSHEY_SIMPLEX


class Canvas:
    """Positions are given in the unmirrored picture, and text is readable either way. The result is `image`."""

    def __init__(self, image: Image, mirrored: bool = False) -> None:
        self.mirrored = mirrored
        self.image: Array = cv2.flip(as_bgr(image), 1) if mirrored else as_bgr(image).copy()

    def place(self, points: ArrayLike) -> Array:
        """Where points of the picture lie in `image`."""
        placed = np.asarray(points, np.float64)
        return placed * (-1, 1) + (self.image.shape[1] - 1, 0) if self.mirrored else placed

    def lines(self, paths: Iterable[ArrayLike], colour: Colour, width: int = 1, closed: bool = False) -> None:
        cv2.polylines(self.image, [self._fixed(path) for path in paths], closed, colour, width, cv2.LINE_AA, _SHIFT)

    def fill(self, outline: ArrayLike, colour: Colour) -> None:
        cv2.fillPoly(self.image, [self._fixed(outline)], colour, cv2.LINE_AA, _SHIFT)

    def dots(self, centres: ArrayLike, colour: Colour, radius: float) -> None:
        for centre in self._fixed(centres).reshape(-1, 2).tolist():
            cv2.circle(self.image, centre, round(radius * 2**_SHIFT), colour, cv2.FILLED, cv2.LINE_AA, _SHIFT)

    def text(self, text: str, centre: ArrayLike, colour: Colour = WHITE, size: float = 14) -> None:
        x, y = self.place(centre)
        left, baseline = x - text_width(text, size) / 2, y + size / 3
        put_text(self.image, text, left + 1, baseline + 1, (0, 0, 0), size)
        put_text(self.image, text, left, baseline, colour, size)

    def _fixed(self, points: ArrayLike) -> Array:
        return np.rint(self.place(points) * 2**_SHIFT).astype(np.int32)


def put_text(image: Array, text: str, left: float, baseline: float, colour: Colour = WHITE, size: float = 14) -> None:
    cv2.putText(image, text, (round(left), round(baseline)), _FONT, size / 28, colour, _stroke(size), cv2.LINE_AA)


def text_width(text: str, size: float = 14) -> int:
    return cv2.getTextSize(text, _FONT, size / 28, _stroke(size))[0][0]


def _stroke(size: float) -> int:
    return max(1, round(size / 16))


def as_bgr(image: Image) -> Array:
    """A BGR picture itself, or a grey or BGRA one converted."""
    is_picture = isinstance(image, np.ndarray) and image.dtype == np.uint8 and image.ndim > 1 and image.size
    if not is_picture or image.shape[2:] not in ((), (1,), (3,), (4,)):
        given = f"{image.dtype} of shape {image.shape}" if isinstance(image, np.ndarray) else type(image).__name__
        raise InputError(f"a picture must be a uint8 array in grey, BGR or BGRA, not {given}")
    if image.shape[2:] == (3,):
        return image
    return cv2.cvtColor(image, cv2.COLOR_BGRA2BGR if image.shape[2:] == (4,) else cv2.COLOR_GRAY2BGR)


def fit_into(image: Array, width: int, height: int) -> Array:
    """Scaled to fit, and centred on black."""
    scale = min(width / image.shape[1], height / image.shape[0])
    scaled = rescale(image, scale)
    spare_y, spare_x = height - scaled.shape[0], width - scaled.shape[1]
    top, left = spare_y // 2, spare_x // 2
    return cv2.copyMakeBorder(scaled, top, spare_y - top, left, spare_x - left, cv2.BORDER_CONSTANT)


def rescale(image: Array, scale: float) -> Array:
    size = [max(1, round(side * scale)) for side in image.shape[1::-1]]
    return cv2.resize(image, size, interpolation=cv2.INTER_AREA if scale < 0.5 else cv2.INTER_LINEAR)
