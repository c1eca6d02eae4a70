"""Target practice with the head: the ring of targets of ISO 9241-9's tapping test."""

import cmath
import math
from collections.abc import Mapping, Sequence
from statistics import mean

import cv2
import numpy as np

from mukam_live import Canvas, Face, Frame, Key, View
from mukam_live.demos.mouse import RealMouse
from mukam_live.demos.shapes import oval
from mukam_live.demos.steering import Steering, Step

WIDTH, HEIGHT, TARGET_RADIUS = 960, 720, 46
CENTRE = complex(WIDTH, HEIGHT) / 2
TARGETS = [CENTRE - 240j * cmath.exp(1j * math.tau * 5 * turn / 9) for turn in range(9)]
"""In the order of play: each is across the ring from the last."""
BOARD, IDLE, DIM, WHITE = (52, 34, 26), (80, 56, 44), (190, 165, 150), (255, 255, 255)
CORAL, MINT, GOLD = (96, 104, 255), (170, 235, 90), (80, 210, 255)
_HELP = ("Turn your head to aim.", "To click, hold still, open your mouth, raise your brows or wink.")
_RIPPLE_SECONDS, _INSET = 0.45, 150


class Pointer(View):
    """With `mouse`, the head steers the real mouse too."""

    def __init__(self, mouse: bool = False) -> None:
        self._mouse = RealMouse() if mouse else None
        self._steering, self._step, self._seconds = Steering(), Step(), 0.0
        self._board = Canvas(np.full((HEIGHT, WIDTH, 3), BOARD, np.uint8))
        self._board.dots([_xy(target) for target in TARGETS], IDLE, TARGET_RADIUS)
        for line, text in enumerate(_HELP):
            self._board.text(text, (WIDTH / 2, HEIGHT - 52 + 26 * line), DIM, 16)
        self.restart()

    def restart(self) -> None:
        self.cursor, self.misses, self._spent = CENTRE, 0, 0.0
        self.hit_seconds: list[float] = []
        self._ripple = (-math.inf, CENTRE, WHITE)

    @property
    def target(self) -> complex:
        return TARGETS[len(self.hit_seconds) % len(TARGETS)]

    @property
    def score(self) -> str:
        hits, clicks = len(self.hit_seconds), len(self.hit_seconds) + self.misses
        pace = f", {mean(self.hit_seconds):.1f} s a target" if hits else ""
        return f"{hits} of {clicks} hit ({hits / clicks:.0%}){pace}" if clicks else "No clicks yet"

    def keys(self) -> Mapping[str, Key]:
        keys = {"n": Key("new round, from the centre", self.restart)}
        return keys | ({"m": Key("arm the real mouse", self._mouse.arm)} if self._mouse else {})

    def update(self, frame: Frame, faces: Sequence[Face]) -> None:
        self._step = step = self._steering.step(frame.seconds, faces[0] if faces else None)
        if self._mouse:
            self._mouse.follow(step)
        self._spent += (frame.seconds - self._seconds) * (step.face_id is not None)
        self._seconds, place = frame.seconds, self.cursor + step.move
        self.cursor = complex(min(max(place.real, 0), WIDTH), min(max(place.imag, 0), HEIGHT))
        if step.click:
            is_hit = abs(self.cursor - self.target) <= TARGET_RADIUS
            self._ripple = (frame.seconds, self.cursor, MINT if is_hit else CORAL)
            if is_hit:
                self.hit_seconds.append(self._spent)
                self._spent = 0.0
            else:
                self.misses += 1

    def picture(self, frame: Frame, faces: Sequence[Face], mirrored: bool) -> np.ndarray:
        canvas = Canvas(self._board.image)  # Never mirrored: the person's right is the screen's right.
        for ring, colour in enumerate((CORAL, WHITE, CORAL, WHITE)):
            canvas.dots(_xy(self.target), colour, TARGET_RADIUS - 13 * ring)
        clicked, place, colour = self._ripple
        if (age := (self._seconds - clicked) / _RIPPLE_SECONDS) < 1:
            canvas.lines([oval(*_xy(place), 50 + 130 * age, 50 + 130 * age)], colour, round(8 - 7 * age))
        is_held = self._step.face_id is not None
        canvas.text(self.score if is_held else "Face the camera", _xy(CENTRE - 50j), WHITE, 19)
        if self._mouse:
            state = "armed" if self._mouse.armed else "off (M arms it)"
            canvas.text(f"real mouse: {state}", _xy(CENTRE + 50j), GOLD if self._mouse.armed else DIM, 16)
        width, height = (max(1, _INSET * side // max(frame.image.shape[:2])) for side in frame.image.shape[1::-1])
        inset = Canvas(np.asarray(cv2.resize(frame.image, (width, height)), np.uint8), mirrored)
        canvas.image[48 : 48 + height, -16 - width : -16] = inset.image
        canvas.dots(_xy(self.cursor), BOARD, 12)
        canvas.dots(_xy(self.cursor), GOLD if is_held else DIM, 9)
        if self._step.dwell > 0.15:
            canvas.lines([oval(*_xy(self.cursor), 46, 46, turn=self._step.dwell)], MINT, 5)
        return canvas.image


def _xy(place: complex) -> tuple[float, float]:
    return place.real, place.imag
