"""Who is found, by skin lightness, on all of FairFace's sample: python -m benchmarks.fairness DATA"""

import sys
from pathlib import Path

import cv2
import numpy as np
from scipy.stats import binomtest, fisher_exact

from mukam_live import Tracker
from mukam_live.datasets import find_photos

MIDDLE, NEAR = 144 + 150j, 42
"""The faces have no labels, but all are centred and of a like size."""


def lightness(photo):
    """CIE L* of the nose and cheeks."""
    return float(np.median(cv2.cvtColor(photo[130:165, 120:168], cv2.COLOR_BGR2LAB)[:, :, 0])) / 2.55


def dimmed(image, rng):
    return np.clip(0.2 * image + rng.normal(0, 2, image.shape), 0, 255).astype(np.uint8)


def rate(hits):
    low, high = binomtest(int(sum(hits)), len(hits)).proportion_ci(method="wilson")
    return f"{sum(hits)}/{len(hits)} ({100 * low:.1f} to {100 * high:.1f}%)"


def report_by_lightness(is_found, folder, rng):
    photos = sorted((cv2.imread(str(path)) for path in find_photos([folder])), key=lightness)
    ends = np.percentile([lightness(photo) for photo in photos], (0, 33.3, 66.7, 100)).round()
    print("FairFace, L* at the thirds' ends:", ends)
    for name, images in (("clean", photos), ("dimmed", [dimmed(photo, rng) for photo in photos])):
        hits = [is_found(image) for image in images]
        thirds = np.array_split(hits, 3)
        chance = fisher_exact([[third.sum(), (~third).sum()] for third in thirds[::2]]).pvalue
        print(f"  {name}: {rate(hits)}. Darkest to lightest: {'; '.join(map(rate, thirds))}; p = {chance:.2f}")


def main(data):
    tracker = Tracker()

    def is_found(photo):
        return any(abs(complex(*face.points.mean(0)) - MIDDLE) < NEAR for face in tracker.locate(photo))

    report_by_lightness(is_found, Path(data) / "train/fairface", np.random.default_rng(0))


if __name__ == "__main__":
    main(*sys.argv[1:])
