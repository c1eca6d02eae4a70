"""File to annotated file, against usual_script.py, clip by clip and back to back.

    python -m benchmarks.annotate_speed PYTHON_WITH_MEDIAPIPE CLIP...

Both are timed from opening the clip to closing the output, without imports or loading the model, on every core.
"""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

import cv2
import numpy as np

from mukam_live import Tracker, run
from mukam_live.app.loop import warm_up


def clocks():
    return np.array([time.perf_counter(), time.process_time()])


def report(name, times, frames):
    (ours, our_cpu), (usual, usual_cpu) = times
    rates = f"{frames / ours:5.0f} fps against {frames / usual:4.0f}"
    print(f"{name:40} {rates}: {usual / ours:.2f}x as fast, on {usual_cpu / our_cpu:.2f}x less CPU time")


def main(peer_python, *clips):
    cv2.setNumThreads(1)
    warm_up(tracker := Tracker())
    total = total_frames = 0
    with tempfile.TemporaryDirectory() as folder:
        output = Path(folder, "out.mp4")
        run("sample", lambda frame, faces: False, tracker=tracker, record=output)  # Imports FFmpeg.
        for clip in (Path(clip) for clip in clips if not clip.endswith(".npy")):
            script = [peer_python, Path(__file__).with_name("usual_script.py"), clip, output]
            *usual, frames = map(float, subprocess.run(script, capture_output=True, check=True).stdout.split())
            started = clocks()
            run(clip, tracker=tracker, record=output, overwrite=True)
            times = np.array([clocks() - started, usual])
            report(clip.name, times, frames)
            total, total_frames = total + times, total_frames + frames
    report("all", total, total_frames)


if __name__ == "__main__":
    main(*sys.argv[1:])
