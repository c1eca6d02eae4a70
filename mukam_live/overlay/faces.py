"""The overlay that a face gets, as a list of layers."""

from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache

import numpy as np

from mukam_live.arrays import Array, Image
from mukam_live.overlay.canvas import Canvas, Colour
from mukam_live.overlay.signals import axes, meters
from mukam_live.results import Face
from mukam_live.scheme import Scheme

Layer = Callable[[Canvas, Face], None]

_COLOURS = ((170, 255, 80), (255, 200, 70), (80, 210, 255), (230, 130, 255), (120, 130, 255), (255, 255, 170))


def face_colour(face: Face) -> Colour:
    return _COLOURS[face.id % len(_COLOURS)]


def contours(canvas: Canvas, face: Face) -> None:
    """The scheme's contours, and a dot for each point that is on none."""
    paths, loose = _strokes(face.scheme)
    width = max(1, round(np.ptp(face.points[:, 0]) / 160))
    canvas.lines([face.points[path] for path in paths], face_colour(face), width)
    if len(loose):
        canvas.dots(face.points[loose], face_colour(face), width + 0.5)


def number(canvas: Canvas, face: Face) -> None:
    """The ID, above the brows. The first face of a video is most often the only one, and goes without."""
    if face.id:
        size = max(14.0, np.ptp(face.points[:, 0]) / 7)
        canvas.text(str(face.id), (face.points[:, 0].mean(), face.points[:, 1].min() - size), face_colour(face), size)


LAYERS: tuple[Layer, ...] = (contours, number, axes, meters)


def draw(image: Image, faces: Iterable[Face], *, mirrored: bool = False, layers: Sequence[Layer] = LAYERS) -> Image:
    """A BGR copy of the picture with the faces drawn on it. Each face ID has its own colour."""
    canvas = Canvas(image, mirrored)
    for face in faces:
        for layer in layers:
            layer(canvas, face)
    return canvas.image


@lru_cache(maxsize=8)
def _strokes(scheme: Scheme) -> tuple[list[Array], Array]:
    paths = [np.array(contour.points + contour.points[: contour.closed]) for contour in scheme.contours]
    return paths, np.setdiff1d(np.arange(scheme.size), [point for path in paths for point in path])
