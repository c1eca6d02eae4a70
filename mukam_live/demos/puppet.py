"""A cartoon fox driven by the signals. It never reads the camera's picture."""

from collections.abc import Sequence

import numpy as np

from mukam_live import Canvas, Face, Frame, View
from mukam_live.demos.shapes import arc, at_depth, oval

WIDTH, HEIGHT, RADIUS = 960, 720, 205
SKY, HALO, KEY_GREEN = (92, 58, 44), (122, 80, 58), (64, 177, 0)
FUR, CREAM, INK, WHITE = (48, 138, 246), (222, 242, 255), (44, 32, 56), (255, 255, 255)
BLUSH, TONGUE, SHIRT, SCARF = (150, 160, 255), (128, 108, 244), (190, 112, 84), (84, 66, 218)


class Puppet(View):
    """With `clean`, there is no text, and the background is one green that OBS can key out."""

    shows_camera = False

    def __init__(self, clean: bool = False) -> None:
        self.shows_text = not clean
        backdrop = Canvas(np.full((HEIGHT, WIDTH, 3), KEY_GREEN if clean else SKY, np.uint8))
        if not clean:
            backdrop.dots((WIDTH / 2 - 0.5, 370), HALO, 325)
        self._backdrop = backdrop.image

    def picture(self, frame: Frame, faces: Sequence[Face], mirrored: bool) -> np.ndarray:
        fox = _Fox(Canvas(self._backdrop, mirrored))
        if faces and (pose := faces[0].pose) and (expression := faces[0].expression):
            fox.centre += np.clip(np.array([pose.x, pose.y]) * 450 / pose.z, (-180, -15), (180, 50))
            # Any further, and the features would slide off the head.
            fox.rotation = pose._replace(yaw=32 * np.tanh(pose.yaw / 32), pitch=22 * np.tanh(pose.pitch / 22)).rotation
            fox.draw(*expression[:5])
        else:
            fox.draw(0, 0, 0, 0.2, 0)  # Asleep.
        return fox.canvas.image


class _Fox:
    def __init__(self, canvas: Canvas) -> None:
        self.canvas, self.centre, self.rotation = canvas, np.array([WIDTH / 2, 370]), np.eye(3)

    def draw(self, left_eye: float, right_eye: float, mouth_open: float, smile: float, brow_raise: float) -> None:
        self._solid(oval((self.centre[0] * 3 + WIDTH / 2) / 4, 790, 430, 470, 2.5), SHIRT)
        self._solid(oval(0, 165, 290, 130, 2.4) + self.centre, SCARF)
        for side in (-1, 1):
            ear = np.array([(35, -150), (110, -235), (172 - 25 * brow_raise, -275 - 30 * brow_raise), (196, -170)])
            ear = np.vstack([ear, (175, -60)]) * (side, 1)
            self._solid(self._turned(ear, 15), FUR)
            self.canvas.fill(self._turned(0.55 * ear + 0.45 * ear.mean(0), 5), INK)
        roll = np.arctan2(self.rotation[1, 0], self.rotation[1, 1])
        head = oval(0, 0, 2.2 * RADIUS, 1.85 * RADIUS, 2.2)
        self._solid(head @ [[np.cos(roll), np.sin(roll)], [-np.sin(roll), np.cos(roll)]] + self.centre, FUR)
        self.canvas.fill(self._on_face(oval(0, 84, 250 + 20 * smile, 160, 2.3)), CREAM)
        for side, openness in ((1, left_eye), (-1, right_eye)):
            self.canvas.fill(self._on_face(oval(124 * side, 42 - 10 * smile, 46 + 14 * smile, 30)), BLUSH)
            self._eye(76 * side, openness)
            brow = arc(78 * side, -98 - 30 * brow_raise, 60, -9 - 9 * brow_raise)
            self.canvas.lines([self._on_face(brow)], INK, 11)
        self._mouth(mouth_open, smile)
        self.canvas.fill(self._on_face(oval(0, 30, 54, 36, 2.3), lift=25), INK)
        self.canvas.fill(self._on_face(oval(-8, 22, 18, 8), lift=28), WHITE)

    def _eye(self, x: float, openness: float) -> None:
        if openness < 0.3:
            self.canvas.lines([self._on_face(arc(x, -28, 66, 16))], INK, 9)
            return
        parts = oval(x, -36, 76, 88), oval(x, -32, 48, 58), oval(x - 9, -45, 16, 18)
        white, pupil, glint = (self._on_face(np.maximum(part, (-np.inf, 8 - 95 * openness))) for part in parts)
        self._solid(white, WHITE, 5)
        self.canvas.fill(pupil, INK)
        self.canvas.fill(glint, WHITE)

    def _mouth(self, mouth_open: float, smile: float) -> None:
        width, corners, sag = 76 + 74 * smile, 84 - 24 * smile, 5 + 22 * smile - 12 * mouth_open
        depth = 74 * mouth_open + 22 * smile
        upper = arc(0, corners, width, sag)
        lower = upper + arc(0, 0, 0, depth, roundness=2)
        self._solid(self._on_face(np.vstack([upper, lower[::-1]])), INK)
        if depth > 20:
            self.canvas.fill(self._on_face(oval(0, corners + sag + 0.76 * depth, 0.5 * width, 0.4 * depth)), TONGUE)

    def _solid(self, outline: np.ndarray, colour: tuple[int, int, int], edge: int = 7) -> None:
        self.canvas.fill(outline, colour)
        self.canvas.lines([outline], INK, edge, closed=True)

    def _on_face(self, outline: np.ndarray, lift: float = 0) -> np.ndarray:
        """Painted on a ball, or `lift` in front of it."""
        return self._turned(outline, -lift - 0.8 * np.sqrt(np.maximum(RADIUS**2 - (outline**2).sum(1), 0)))

    def _turned(self, outline: np.ndarray, depths: np.ndarray | float) -> np.ndarray:
        return at_depth(outline, depths) @ self.rotation[:2].T + self.centre
