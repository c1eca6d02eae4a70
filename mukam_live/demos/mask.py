"""Sunglasses that follow the head in 3D. They are modelled in mm, in the head's own axes."""

from collections.abc import Sequence

import cv2
import numpy as np

from mukam_live import Canvas, Face, Frame, Pose, View
from mukam_live.demos.shapes import arc, at_depth, oval

FRAME, SHINE, TINT, GLINT = (95, 40, 225), (170, 150, 255), (70, 25, 45), (190, 130, 150)
LENS = oval(36, 2, 56, 44, squareness=2.7)
LENS[:, 0] += (LENS[:, 0] - 30) * (2 - LENS[:, 1]) / 170  # Wider at the top.


class Mask(View):
    def picture(self, frame: Frame, faces: Sequence[Face], mirrored: bool) -> np.ndarray:
        canvas = Canvas(frame.image, mirrored)
        for pose in sorted((face.pose for face in faces if face.pose), key=lambda pose: -pose.z):
            _draw_glasses(canvas, pose)
        return canvas.image


def _draw_glasses(canvas: Canvas, pose: Pose) -> None:
    def on_front(outline: np.ndarray, side: int = 1) -> np.ndarray:
        """The front bends round the face."""
        return pose.project(at_depth(outline * (side, 1), outline[:, 0] ** 2 / 330 - 29))

    def thickness(mm: float) -> int:
        return max(1, round(mm * pose.scale))

    origin, across, _, back = pose.project([(0, 0, 0), *np.eye(3)])
    aside = (back - origin) @ (across - origin) / ((across - origin) @ (across - origin))  # The tangent of the turn.
    for side in (-1, 1):
        reach = np.clip(0.5 + 2.5 * side * aside, 0.05, 1)  # The head hides the far arm.
        hinge, ear = np.array([68 * side, -11, -15]), np.array([77 * side, -6, 66])
        canvas.lines([pose.project([hinge, hinge + reach * (ear - hinge)])], FRAME, thickness(4.5))

    rims, behind = [on_front(LENS, side) for side in (-1, 1)], canvas.image.copy()
    for rim, x in zip(rims, np.array([-36, 36]) + np.clip(25 * aside, -9, 9), strict=True):
        canvas.fill(rim, TINT)
        for offset, mm in ((-5, 4.5), (3, 1.8)):
            glint = on_front(np.array([[x + offset + 6, -13], [x + offset - 6, 15]]))
            canvas.lines([glint], GLINT, thickness(mm))
    canvas.image = cv2.addWeighted(behind, 0.3, canvas.image, 0.7, 0)
    canvas.lines([*rims, on_front(arc(0, -7, 16, -3))], FRAME, thickness(4.5))
    canvas.lines([on_front(np.vstack([LENS[-9:], LENS[:8]]), side) for side in (-1, 1)], SHINE, thickness(1.2))
