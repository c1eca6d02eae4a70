"""Time the tracker and its stages on this machine."""

import argparse
import time
from collections import defaultdict
from collections.abc import Iterable
from itertools import islice

import cv2
import numpy as np
from tqdm import tqdm

from mukam_live import Frame, Tracker, open_source
from mukam_live.app.loop import warm_up
from mukam_live.cli.tracker_options import add_tracker_arguments, announce_compiling, tracker_settings
from mukam_live.errors import InputError

TRACKED, SEARCHING, FINDING, LOCATE = "frame with a face", "frame with none", "frame with a new face", "locate"
_LOCATE_EVERY = 10


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("source", nargs="?", default="sample", metavar="SOURCE", help="any source (default: sample)")
    parser.add_argument("--frames", type=int, default=240, metavar="N", help="the most frames to time (default 240)")
    add_tracker_arguments(parser)


def run(arguments: argparse.Namespace) -> None:
    if arguments.frames < 1:
        raise InputError("--frames must be 1 or more")
    cv2.setNumThreads(1)  # As in the app.
    with announce_compiling(), open_source(arguments.source) as source:
        tracker = Tracker(**tracker_settings(arguments))
        warm_up(tracker)
        times = _time(
            tracker, tqdm(islice(source, arguments.frames), total=arguments.frames, disable=None, leave=False)
        )
    print(f"{'milliseconds':30}{'median':>8}{'p99':>8}{'count':>7}")
    for name, seconds in times.items():
        if seconds:
            median, worst = np.percentile(seconds, (50, 99)) * 1e3
            print(f"{name:30}{median:8.3f}{worst:8.3f}{len(seconds):7}")


def _time(tracker: Tracker, frames: Iterable[Frame]) -> dict[str, list[float]]:
    totals: dict[str, list[float]] = {name: [] for name in (FINDING, SEARCHING, LOCATE, TRACKED)}
    stages: dict[str, list[float]] = defaultdict(list)
    known: set[int] = set()
    for number, frame in enumerate(frames):
        began = time.perf_counter()
        faces = tracker.update(frame.image, frame.seconds)
        took = time.perf_counter() - began
        ids = {face.id for face in faces}
        kind, known = FINDING if ids - known else TRACKED if ids else SEARCHING, ids
        totals[kind].append(took)
        if kind == TRACKED:
            fits = [tracker.inspect(frame.image, face).stage_seconds for face in faces]
            for name in fits[0]:
                stages[f"  {name}"].append(sum(fit[name] for fit in fits))
            stages["  flow, signals and the rest"].append(took - sum(sum(fit.values()) for fit in fits))
        if number % _LOCATE_EVERY == 0:
            began = time.perf_counter()
            tracker.locate(frame.image)
            totals[LOCATE].append(time.perf_counter() - began)
    return totals | stages
