"""Dropped frames, latency and peak memory on a paced 1280x720, 30 fps camera, with overlay, recording and export.

python -m benchmarks.live_run [--seconds 120] [--window]
"""

import argparse
import math
import resource
import tempfile
import time
from pathlib import Path

import cv2
import numpy as np

from mukam_live import open_source, run
from mukam_live.media.sample import sample_image
from tests.staging import FakeCapture, plugged_in


class NoisyCamera(FakeCapture):
    """The sample's portrait, swaying under sensor noise, which makes the encoder work as a real camera does."""

    scene = cv2.resize(sample_image(0), (1440, 1080))
    noise = np.random.default_rng(0).integers(0, 8, (820, 1280, 3), np.uint8)

    def picture(self):
        left, top = round(80 + 80 * math.sin(self.reads / 15)), round(100 + 30 * math.sin(self.reads / 23))
        row = self.reads * 37 % 100
        return cv2.add(self.scene[top : top + 720, left : left + 1280], self.noise[row : row + 720])


class Latencies(list):
    def write(self, frame, faces):
        self.append(1000 * (time.perf_counter() - frame.arrived))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=120)
    parser.add_argument("--window", action="store_true")
    arguments = parser.parse_args()
    cv2.setNumThreads(1)
    latencies = Latencies()
    with tempfile.TemporaryDirectory() as folder, plugged_in(NoisyCamera), open_source(0, size=(1280, 720)) as camera:
        summary = run(
            camera,
            lambda frame, faces: frame.seconds < arguments.seconds,
            sinks=[latencies],
            window=arguments.window,
            record=Path(folder, "out.mp4"),
            export=Path(folder, "out.csv"),
        )
    print(f"{summary.frames} frames, a face in {summary.frames_with_faces}")
    print(f"not tracked: {summary.skipped}, not recorded: {summary.dropped}")
    print(
        "capture to result, ms: median {:.2f}, p99 {:.2f}, most {:.2f}".format(*np.percentile(latencies, [50, 99, 100]))
    )
    print(f"peak memory: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e6:.0f} MB")


if __name__ == "__main__":
    main()
