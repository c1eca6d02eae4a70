"""Makes clean photos look like webcam frames: bad light, blur, noise, compression, and things in the way."""

import cv2
import numpy as np
from numpy.random import Generator

from mukam_live.arrays import Array, Floats, Image


def degrade(grey: Image, face_width: float, rng: Generator) -> Image:
    """A grey picture through a random camera in a random light. `face_width`, in pixels, sets the size of blurs."""
    picture = _relight(grey.astype(np.float32), rng)
    if rng.random() < 0.45:
        picture = _blur(picture, face_width, rng)
    if rng.random() < 0.5:
        noise = rng.standard_normal(picture.shape, np.float32)
        picture += noise * (rng.uniform(0.01, 0.12) * min(float(picture.std()), 60.0))
    degraded = np.clip(picture + 0.5, 0, 255).astype(np.uint8)
    if rng.random() < 0.2:
        _, encoded = cv2.imencode(".jpg", degraded, (cv2.IMWRITE_JPEG_QUALITY, int(rng.integers(25, 85))))
        degraded = np.asarray(cv2.imdecode(encoded, cv2.IMREAD_GRAYSCALE), np.uint8)
    return degraded


def backlight(grey: Image, centre: Array, face_width: float, rng: Generator) -> Image:
    """A head in shadow before a lighter room, with its darkest tones cut off as video's are."""
    rows, columns = (np.arange(size, dtype=np.float32) for size in grey.shape)
    outside = np.hypot(columns - float(centre[0]), 0.75 * (rows[:, None] - float(centre[1]))) / face_width
    shadow = rng.uniform(0.04, 0.25)
    light = shadow * (1 + rng.uniform(0, 3) * np.clip((outside - rng.uniform(0.5, 0.7)) * 12, 0, 1))
    black = shadow * np.quantile(grey[outside < 0.5], rng.uniform(0, 0.45)) if (outside < 0.5).any() else 0
    return np.clip(grey * light - black + 0.5, 0, 255).astype(np.uint8)


def underexpose(grey: Image, rng: Generator) -> Image:
    """So little light that sensor noise rivals the face's own contrast, as it does first for dark skin."""
    gain = rng.uniform(0.05, 0.25)
    noise = rng.standard_normal(grey.shape) * rng.uniform(0.1, 0.45) * gain * min(float(grey.std()), 50.0)
    return np.clip(gain * grey + noise + 0.5, 0, 255).astype(np.uint8)


def occlude(grey: Image, centre: Array, face_width: float, texture: Image, rng: Generator) -> tuple[Image, Floats]:
    """Lay something over `centre`: a blob, a slab or fingers, plain or cut from `texture`. Also gives its opacity."""
    mask = np.zeros(grey.shape, np.uint8)
    paint = cv2.resize(_random_window(texture, rng), grey.shape[::-1]).astype(np.float32)
    length, breadth = rng.uniform(0.25, 0.8, 2) * face_width
    angle, kind = rng.uniform(0, 360), rng.integers(3)
    if rng.random() < 0.6 or kind == 2:
        x, y = np.clip(centre, 0, np.subtract(grey.shape[::-1], 1)).astype(int)
        tone = grey[y, x] * rng.uniform(0.7, 1.3) if rng.random() < 0.5 else rng.uniform(0, 255)
        paint = (paint - paint.mean()) * np.float32(rng.uniform(0, 0.3)) + np.float32(tone)
    box = (tuple(centre.tolist()), (length, breadth), angle)
    if kind == 0:
        cv2.ellipse(mask, box, 255, cv2.FILLED)
    elif kind == 1:
        cv2.fillConvexPoly(mask, cv2.boxPoints(box).astype(np.int32), 255)
    else:
        _draw_fingers(mask, paint, complex(*centre), face_width * np.exp(1j * np.radians(angle)), rng)
    opacity = np.asarray(cv2.blur(mask.astype(np.float32), (3, 3)), np.float32) / np.float32(255)
    return np.clip(grey + opacity * (paint - grey) + 0.5, 0, 255).astype(np.uint8), opacity


def _relight(picture: Floats, rng: Generator) -> Floats:
    if rng.random() < 0.4:  # Light from one side, with a soft or hard edge.
        rows, columns = (np.linspace(-1, 1, size, dtype=np.float32) for size in picture.shape)
        across, down = rng.normal(0, (4, 2))
        side = np.tanh(float(across) * (columns - float(rng.normal(0, 0.15))) + float(down) * rows[:, None])
        picture = picture * (1 + float(rng.uniform(0.1, 0.7)) * (side - 0.4))
    if rng.random() < 0.5:
        gamma, white = np.float32(np.exp(rng.normal(0, 0.35))), np.float32(255)
        picture = white * np.maximum(picture / white, np.float32(1e-4)) ** gamma
    exposure = rng.uniform(np.log(0.08), 0) if rng.random() < 0.2 else rng.normal(0, 0.2)
    return picture * float(np.exp(exposure))


def _blur(picture: Floats, face_width: float, rng: Generator) -> Floats:
    if rng.random() < 0.75:
        return np.asarray(cv2.GaussianBlur(picture, (0, 0), face_width * rng.uniform(0.004, 0.016)), np.float32)
    reach = max(1, round(face_width * rng.uniform(0.01, 0.04)))
    x, y = rng.integers(0, 2 * reach + 1, 2).tolist()
    streak = cv2.line(np.zeros((2 * reach + 1,) * 2, np.float32), (x, y), (2 * reach - x, 2 * reach - y), 1)
    streak = streak + streak[::-1, ::-1]  # Symmetric, so that the labels stay in place.
    return np.asarray(cv2.filter2D(picture, -1, streak / streak.sum()), np.float32)


def _random_window(texture: Image, rng: Generator) -> Image:
    side = max(1, int(min(texture.shape) * rng.uniform(0.15, 0.6)))
    top, left = (rng.integers(size - side + 1) for size in texture.shape)
    return texture[top : top + side, left : left + side]


def _draw_fingers(mask: Array, paint: Array, centre: complex, direction: complex, rng: Generator) -> None:
    breadth, count = rng.uniform(0.09, 0.14), int(rng.integers(1, 5))
    thickness, tone = max(2, round(breadth * abs(direction))), float(paint.mean())
    for finger in range(count):
        middle = centre + 1j * direction * breadth * (finger - (count - 1) / 2) * rng.uniform(1, 1.3)
        tip, root = ((round(end.real), round(end.imag)) for end in middle + direction * rng.normal((-0.15, 0.8), 0.06))
        cv2.line(mask, tip, root, 255, thickness + 1)
        cv2.line(paint, tip, root, tone * rng.uniform(0.5, 0.9), thickness + 1)
        cv2.line(paint, tip, root, tone * rng.uniform(0.9, 1.1), max(1, thickness - 2))
