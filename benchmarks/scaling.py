"""How cost grows with the frame, the number of faces and the photo: python -m benchmarks.scaling DATA"""

import sys
import time
from itertools import product
from pathlib import Path

import cv2
import numpy as np

from benchmarks import yardstick
from mukam_live import Tracker
from tests.tracking.scenes import scene

FRAMES = 40


def timed(call, *arguments):
    began = time.perf_counter()
    return call(*arguments), 1e3 * (time.perf_counter() - began)


def still_head(photo, size, ahead):
    """Cost, error and jitter with the eyes' corners 100/480 of the frame's height apart, under sensor noise.

    Frames are made `ahead`, as in the yardstick, or else between calls, where a 4K one empties the CPU's caches.
    """
    rng = np.random.default_rng(0)
    truth, tracker = yardstick.read_pts(photo.with_suffix(".pts")), Tracker()
    eyes = 100 * size[1] / 480
    turn = eyes / abs(truth[45] - truth[36])
    shift = complex(*size) / 2 - turn * truth.mean()
    matrix = np.array([[turn, 0, shift.real], [0, turn, shift.imag]])
    picture = cv2.warpAffine(cv2.imread(str(photo)), matrix, size, borderMode=cv2.BORDER_REPLICATE)
    noise = rng.normal(0, 5, (size[1] + 200, size[0], 3)).astype(np.int8)
    frames = (cv2.add(picture, noise[top : top + size[1]], dtype=cv2.CV_8U) for top in rng.permutation(200)[:FRAMES])
    frames = list(frames) if ahead else frames
    seen, times = zip(*(timed(tracker.update, frame, number / 30) for number, frame in enumerate(frames)), strict=True)
    points = np.array([yardstick.as_complex(faces[0].points) for faces in seen[FRAMES // 2 :]]) * 100 / eyes
    error = abs(points - (truth * turn + shift) * 100 / eyes).mean()
    return np.median(times), error, abs(np.diff(points, axis=0)).mean()


def several_faces(count):
    heads = [(170 + 125j, 0.75), (470 + 125j, 0.75), (170 + 355j, 0.75), (470 + 355j, 0.75)][:count]
    frames = [scene(*((at + 8 * np.sin(number / 5), turn) for at, turn in heads), noise=number) for number in range(90)]
    tracker = Tracker(max_faces=count)
    seen, times = zip(*(timed(tracker.update, frame, number / 30) for number, frame in enumerate(frames)), strict=True)
    assert len(seen[-1]) == count
    return np.median(times)


def main(data):
    photos = sorted((Path(data) / "test/stills/300w-common").glob("*.jpg"))[::40]
    for ahead, size in product((True, False), ((640, 480), (3840, 2160))):
        cost, error, jitter = np.median([still_head(photo, size, ahead) for photo in photos], axis=0)
        made = "ahead" if ahead else "between calls"
        print(f"{size}, made {made}: {cost:.3f} ms, error {error:.2f}, jitter {jitter:.4f}")
    one, four = several_faces(1), several_faces(4)
    print(f"1 face {one:.3f} ms, 4 faces {four:.3f} ms: {four / one:.2f}x")
    for size in ((640, 480), (4000, 3000)):
        tracker = Tracker()
        times = [timed(tracker.locate, cv2.resize(cv2.imread(str(photo)), size))[1] for photo in photos]
        print(f"locate at {size}: {np.median(times):.0f} ms")


if __name__ == "__main__":
    main(*sys.argv[1:])
