"""How far smoothing strays from the fit, and what point confidence means: python -m benchmarks.trust DATA"""

import sys
from pathlib import Path

import cv2
import numpy as np

from benchmarks import yardstick
from benchmarks.ablation import covered
from mukam_live import Tracker
from mukam_live.datasets import read_dataset, read_grey


def eyes(points):
    return np.linalg.norm(points[45] - points[36])


def smoothing_gap(clip):
    """In % of the eye distance."""
    trackers, gaps = (Tracker(), Tracker(smoothing=0)), []
    for number, image in enumerate(yardstick.frames(clip)):
        for smooth, raw in zip(*(tracker.update(image, number / 30) for tracker in trackers), strict=True):
            gaps.append(100 * np.linalg.norm(smooth.points - raw.points, axis=1).mean() / eyes(raw.points))
    return np.mean(gaps)


def report_point_confidence(test):
    rng, tracker, chances, outcomes = np.random.default_rng(0), Tracker(), [], []
    rooms = [cv2.cvtColor(image, cv2.COLOR_BGR2GRAY) for image in yardstick.frames(test / "empty/rooms.mp4")]
    for photo in read_dataset([test / "stills/300w-common"]).photos:
        grey = read_grey(photo.path)
        picture = covered(grey, photo.points, rooms[rng.integers(len(rooms))], rng)
        x, y = photo.points.round().clip(0, np.subtract(grey.shape[::-1], 1)).astype(int).T
        for face in tracker.locate(picture):
            misses = np.linalg.norm(face.points - photo.points, axis=1) / eyes(photo.points)
            if misses.mean() < 0.5:
                chances.append(face.point_confidence)
                outcomes.append((picture == grey)[y, x] & (misses < 1 / 8))
    print(f"{len(chances)} faces found with a quarter covered")
    fifths = np.minimum(5 * np.array(chances), 4).astype(int)
    for fifth in range(5):
        right = np.array(outcomes)[fifths == fifth]
        print(
            f"point confidence from {fifth / 5}: {100 * right.mean():.0f}% of {len(right)} are visible and well placed"
        )


def main(data):
    gaps = [smoothing_gap(clip) for clip in yardstick.videos(Path(data) / "test/clips")]
    print(f"smoothed against unsmoothed: {np.mean(gaps):.2f}% on average, {max(gaps):.2f}% on the worst clip")
    report_point_confidence(Path(data) / "test")


if __name__ == "__main__":
    main(*sys.argv[1:])
