"""The face as every stage sees it: upright, at one size, with its orientation pyramid."""

from mukam_live.arrays import Array, Floats, Pixels, Points, aligned_zeros
from mukam_live.compiled import kernel
from mukam_live.features.crop import crop_grey
from mukam_live.features.orientations import empty_pyramid, pool_orientations
from mukam_live.mukam.s1 import blur_planes
from mukam_live.shape.pdm import ShapeModel, deform
from mukam_live.shape.similarity import invert, transform

SIDE = 128
FACE = 92
"""The longer side of the mean shape, in pixels of the view."""
CENTRE = (SIDE - 1) / 2
GREY_SCALES = 2
SIFT_SCALES = 3


class View:
    """Scratch memory for one look at one face. A point of the view is at `turn * point + shift` in the picture."""

    def __init__(self, model: ShapeModel) -> None:
        self.model = model
        self.planes = aligned_zeros(GREY_SCALES, SIDE, SIDE)
        self.pyramid = empty_pyramid(SIDE, SIFT_SCALES)

    def look(self, pixels: Pixels, parameters: Array) -> None:
        self.points, self.turn, self.shift = _look(self.model, pixels, parameters, self.planes, self.pyramid)

    def inside(self, points: Points) -> Points:
        """Points of the picture, in the view."""
        return transform(points, *invert(self.turn, self.shift))

    def outside(self, points: Points) -> Points:
        """Points of the view, in the picture."""
        return transform(points, self.turn, self.shift)


@kernel
def _look(
    model: ShapeModel, pixels: Pixels, parameters: Array, planes: Floats, pyramid: Floats
) -> tuple[Points, complex, complex]:
    points, turn = deform(model, parameters), complex(parameters[0], parameters[1])
    shift = complex(parameters[2], parameters[3]) - turn * complex(CENTRE, CENTRE)
    for i in range(len(points)):
        points[i, 0] += CENTRE
        points[i, 1] += CENTRE
    crop_grey(pixels, turn, shift, 1, planes[0])
    blur_planes(planes)
    pool_orientations(planes[0], pyramid)
    return points, turn, shift
