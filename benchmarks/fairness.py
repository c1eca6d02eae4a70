"""Who is found, by skin lightness, on all of FairFace's sample: python -m benchmarks.fairness DATA"""

import sys
from pathlib import Path

import cv2
import numpy as np
from scipy.stats import fisher_exact

from benchmarks.finder import dimmed, rate
from mukam_live import Tracker
from mukam_live.datasets import find_photos


def lightness(photo):
    """CIE L* of the nose and cheeks. The faces have no labels, but all are centred and of a like size."""
    return float(np.median(cv2.cvtColor(photo[130:165, 120:168], cv2.COLOR_BGR2LAB)[:, :, 0])) / 2.55


def is_found(tracker, photo):
    return any(np.hypot(*(face.points.mean(0) - (144, 150))) < 42 for face in tracker.locate(photo))


def main(data):
    tracker, rng = Tracker(), np.random.default_rng(0)
    photos = sorted((cv2.imread(str(path)) for path in find_photos([Path(data) / "train/fairface"])), key=lightness)
    print(
        "L* at the thirds' ends:", np.percentile([lightness(photo) for photo in photos], (0, 33.3, 66.7, 100)).round()
    )
    for name, images in (("clean", photos), ("dimmed", [dimmed(photo, rng) for photo in photos])):
        thirds = np.array_split([is_found(tracker, image) for image in images], 3)
        chance = fisher_exact([[third.sum(), (~third).sum()] for third in thirds[::2]]).pvalue
        print(f"{name}, darkest to lightest:", "; ".join(rate(third.tolist()) for third in thirds), f"p = {chance:.2f}")


if __name__ == "__main__":
    main(*sys.argv[1:])
