"""The command's time from start to first result, and `process --jobs 2` against `--jobs 1`.

python -m benchmarks.command_times CLIP...
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time

COMMAND = [sys.executable, "-m", "mukam_live"]


def first_result(source):
    started = time.perf_counter()
    with subprocess.Popen([*COMMAND, source, "--no-window", "--export", "-"], stdout=subprocess.PIPE) as app:
        assert app.stdout.readline()
        return time.perf_counter() - started


def batch(clips, jobs):
    with tempfile.TemporaryDirectory() as folder:
        started = time.perf_counter()
        subprocess.run([*COMMAND, "process", *clips, "--output-dir", folder, "--jobs", str(jobs)], check=True)
        return time.perf_counter() - started


if __name__ == "__main__":
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # Without bytecode, the imports take a second longer.
    clips = [clip for clip in sys.argv[1:] if not clip.endswith((".npy", ".json"))]
    first_result("sample")  # Compiles, if need be.
    for source in ("sample", clips[0]):
        print(f"first result from {source}: {statistics.median(first_result(source) for _ in range(5)):.2f} s")
    one, two = batch(clips, 1), batch(clips, 2)
    print(f"{len(clips)} clips: {one:.1f} s with one job, {two:.1f} s with two: {one / two:.2f}x")
