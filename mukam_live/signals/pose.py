"""Fits the 3D head to landmarks, and shows the landmarks as they would look from the front."""

import math
from functools import lru_cache

from mukam_live.arrays import Array, Points
from mukam_live.compiled import kernel
from mukam_live.results import Projection

USUAL_FOV = 75.0
"""Degrees across a webcam's diagonal."""


@lru_cache(maxsize=8)
def lens_for(size: tuple[int, ...], fov: float | None) -> tuple[float, complex, bool]:
    """The last three arguments of `fit_pose`, for a picture of this numpy shape."""
    height, width, *_ = size
    focal = math.hypot(width, height) / 2 / math.tan(math.radians(fov or USUAL_FOV) / 2)
    return focal, complex(width - 1, height - 1) / 2, fov is not None


@kernel
def fit_pose(
    points: Points, solver: Array, pitch_parallax: float, focal: float, centre: complex, knows_lens: bool
) -> tuple[float, float, float, float, float, float, Projection]:
    """A `Pose`'s fields. Unless the lens is known, the angles are against the line of sight, which needs none."""
    a = b = c = origin = 0j
    for i in range(len(points)):
        seen = complex(points[i, 0], points[i, 1])
        a, b, c = a + solver[i, 0] * seen, b + solver[i, 1] * seen, c + solver[i, 2] * seen
        origin += solver[i, 3] * seen

    # Work in a camera that is aimed at the face. A flat picture stretches a face that is off its centre.
    sight = (origin - centre) * (1 / focal)
    aim = sight if knows_lens else 0j
    cos_across = 1 / math.sqrt(1 + aim.real**2)
    cos_down = 1 / math.sqrt(1 + (aim.imag * cos_across) ** 2)
    sin_across, sin_down = aim.real * cos_across, aim.imag * cos_across * cos_down
    from_x, from_y = complex(cos_across, -sin_across * sin_down), complex(0, cos_down)
    eyes, down, away = (
        a.real * from_x + a.imag * from_y,
        b.real * from_x + b.imag * from_y,
        c.real * from_x + c.imag * from_y,
    )

    # With the eyes level, the head is Ry(turn) · Rx(nod). Each angle is a ratio along one of the picture's axes,
    # so a long or a wide face is not taken for a turned one.
    width = math.sqrt(eyes.real**2 + eyes.imag**2)
    tilt = eyes * (1 / width)
    down, away = down * tilt.conjugate(), away * tilt.conjugate()
    shown, nod = math.atan2(-away.imag, down.imag), math.atan2(-away.imag, down.imag * pitch_parallax)
    turn = math.atan2(away.real, width * math.cos(nod))
    scale, sin_turn, sin_nod = width / math.cos(turn), math.sin(turn), math.sin(nod)
    rigid_down = scale * tilt * complex(sin_turn * sin_nod, math.cos(shown))
    rigid_down_x = rigid_down.real / cos_across
    b = complex(rigid_down_x, (rigid_down.imag - rigid_down_x * from_x.imag) / cos_down)

    # The rotation's last column and middle row, turned back into the real camera, give opentrack's angles.
    back, back_z = tilt * complex(sin_turn * math.cos(nod), -sin_nod), math.cos(turn) * math.cos(nod)
    back_y, back_z = cos_down * back.imag + sin_down * back_z, cos_down * back_z - sin_down * back.imag
    across_y = cos_down * tilt.imag * math.cos(turn) - sin_down * sin_turn
    down_y = cos_down * (tilt * complex(sin_turn * sin_nod, math.cos(nod))).imag + sin_down * math.cos(turn) * sin_nod
    yaw = math.atan2(cos_across * back.real + sin_across * back_z, cos_across * back_z - sin_across * back.real)
    pitch, roll = math.atan2(back_y, math.sqrt(back.real**2 + back_z**2)), math.atan2(across_y, down_y)
    z, degrees = focal / scale, 180 / math.pi
    return yaw * degrees, pitch * degrees, roll * degrees, sight.real * z, sight.imag * z, z, (a, b, c, origin)


@kernel
def from_front(points: Points, projection: Projection, shape: Array) -> None:
    """Set the x and y of `shape` (points, 3) so that, at its own depths, it projects onto `points`."""
    a, b, c, origin = projection
    per_area = 1 / (a.real * b.imag - a.imag * b.real)
    for i in range(len(points)):
        x, y = points[i, 0] - origin.real - c.real * shape[i, 2], points[i, 1] - origin.imag - c.imag * shape[i, 2]
        shape[i, 0], shape[i, 1] = (x * b.imag - y * b.real) * per_area, (y * a.real - x * a.imag) * per_area
