"""Where a face is, and whether it is another's place."""

from collections.abc import Iterable

from mukam_live.arrays import Pixels, Points
from mukam_live.shape.similarity import align


class Place:
    """`unit_mean` is the model's mean shape, centred and one unit in size."""

    def __init__(self, unit_mean: Points, points: Points) -> None:
        turn, self.centre = align(unit_mean, points)
        self.size = abs(turn)

    def overlaps(self, centre: complex, size: float) -> bool:
        return abs(self.centre - centre) < 0.4 * max(self.size, size)

    def is_apart(self, others: Iterable["Place"]) -> bool:
        return not any(other.overlaps(self.centre, self.size) for other in others)


def is_plausible(place: Place, pixels: Pixels) -> bool:
    """False for NaN too."""
    height, width, _ = pixels.shape
    margin = 0.1 * place.size
    inside = -margin < place.centre.real < width + margin and -margin < place.centre.imag < height + margin
    return inside and 16 < place.size < 3 * max(height, width)
