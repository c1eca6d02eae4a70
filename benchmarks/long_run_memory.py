"""Resident memory at frames 5,000 and 50,000, with overlay, recording and export. Linux only.

    python -m benchmarks.long_run_memory [file] [slow-file] [slow-camera]

"slow" holds the encoder back so that it cannot keep up with the source. The pictures are 320x240.
"""

import multiprocessing
import resource
import sys
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path
from unittest import mock

import cv2

from mukam_live import Recorder, Tracker, open_source, run
from mukam_live.app.loop import warm_up
from mukam_live.media import Frame
from mukam_live.media.libav import av
from mukam_live.media.sample import sample_image
from mukam_live.outputs.encoder import Encoder
from tests.staging import FakeCapture, plugged_in

EARLY, LATE = 5_000, 50_000
CLIP_FRAMES = 240
DELAYS = {"file": 0, "slow-file": 0.002, "slow-camera": 0.05}


def picture(index):
    return cv2.resize(sample_image(index / 30), (320, 240), interpolation=cv2.INTER_AREA)


def long_file(folder):
    """The sample, which ends where it began, over and over in one MPEG-TS file."""
    with open_source("sample") as sample, Recorder(folder / "once.mp4", sample) as recorder:
        for index in range(CLIP_FRAMES):
            recorder.write(Frame(picture(index), index / 30))
    with av.open(str(folder / "once.mp4")) as once, av.open(str(folder / "once.ts"), "w") as joinable:
        stream = joinable.add_stream_from_template(once.streams.video[0])
        for packet in once.demux():
            if packet.size:
                packet.stream = stream
                joinable.mux(packet)
    with (folder / "long.ts").open("wb") as long:
        long.writelines([(folder / "once.ts").read_bytes()] * (LATE // CLIP_FRAMES + 1))
    return folder / "long.ts"


def measure(case):
    cv2.setNumThreads(1)
    megabytes, tracked = [], 0

    def on_frame(frame, faces):
        nonlocal tracked
        tracked += 1
        if tracked in (EARLY, LATE):
            megabytes.append(int(Path("/proc/self/statm").read_text().split()[1]) * resource.getpagesize() / 1e6)
        return tracked < LATE

    with ExitStack() as stack:
        folder, write = Path(stack.enter_context(tempfile.TemporaryDirectory())), Encoder.write
        stack.enter_context(
            mock.patch.object(Encoder, "write", lambda *given: time.sleep(DELAYS[case]) or write(*given))
        )
        if case == "slow-camera":
            pictures = [picture(index) for index in range(CLIP_FRAMES)]
            fast = {"fps": 600, "picture": lambda self: pictures[self.reads % CLIP_FRAMES].copy()}
            stack.enter_context(plugged_in(type("FastCamera", (FakeCapture,), fast)))
        source = 0 if case == "slow-camera" else long_file(folder)
        summary = run(source, on_frame, record=folder / "out.mp4", export=folder / "out.csv")
    early, late = megabytes
    print(
        f"{case}: {early:.1f} MB, then {late:.1f} MB ({late / early - 1:+.1%}); {summary.dropped} frames not recorded"
    )


if __name__ == "__main__":
    warm_up(Tracker())  # So that no measured process has compiled anything.
    for case in sys.argv[1:] or DELAYS:
        process = multiprocessing.get_context("spawn").Process(target=measure, args=(case,))
        process.start()
        process.join()
