"""The yardstick's speed task for us, MediaPipe and dlib, back to back on one core.

python -m benchmarks.beside_peers PEERS_PYTHON   (with MUKAM_DATA set)
"""

import json
import subprocess
import sys

from benchmarks import yardstick

ROUNDS = 3


def speed(python, tracker, every=1):
    command = [python, yardstick.__file__, tracker, "speed", "--every", str(every)]
    return json.loads(subprocess.check_output(command, stderr=subprocess.DEVNULL))["speed"]


def main(peers):
    predictor = speed(peers, "dlib", every=3)["predictor_alone"]["median"]
    print(f"dlib's predictor alone: {predictor} ms")
    for _ in range(ROUNDS):
        ours, theirs = speed(sys.executable, "mukam"), speed(peers, "mediapipe")
        for task, figure in (("tracking", "median"), ("searching", "mean")):
            mine, other = ours[task][figure], theirs[task][figure]
            print(f"{task} {figure}: {mine} ms, MediaPipe {other} ms: {other / mine:.1f}x", end="; ")
        print(f"our p99 {ours['tracking']['p99']} ms; dlib's predictor {predictor / ours['tracking']['median']:.1f}x")


if __name__ == "__main__":
    main(*sys.argv[1:])
