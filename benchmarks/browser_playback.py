"""Plays recordings to their end in headless Chromium, and prints what the browser saw.

    python -m benchmarks.browser_playback [VIDEO...]

With no VIDEO, it records the sample as MP4 and WebM first.
"""

import json
import os
import queue
import subprocess
import sys
import tempfile
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from mukam_live import run

PAGE = b"""<!doctype html><video muted></video><script type="module">
const video = document.querySelector("video");
const report = () => fetch("/", {method: "POST", body: JSON.stringify({
    played: video.ended, error: video.error?.message, size: [video.videoWidth, video.videoHeight],
    seconds: video.currentTime, frames: video.getVideoPlaybackQuality().totalVideoFrames,
    sound: video.webkitAudioDecodedByteCount > 0})});
video.onended = video.onerror = report;
video.src = URL.createObjectURL(await (await fetch("/video")).blob());
video.play();
</script>"""
FLAGS = "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking --disable-sync"


def play(video):
    reports = queue.Queue()

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200)
            self.end_headers()
            self.wfile.write(video.read_bytes() if self.path == "/video" else PAGE)

        def do_POST(self):
            reports.put(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))

        def log_message(self, *message):
            pass

    with (
        ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server,
        tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as profile,
    ):
        threading.Thread(target=server.serve_forever, daemon=True).start()
        flags = [*FLAGS.split(), "--disable-component-update", f"--user-data-dir={profile}"]
        flags += ["--no-sandbox"] * (hasattr(os, "geteuid") and os.geteuid() == 0)
        page = f"http://127.0.0.1:{server.server_port}/"
        with subprocess.Popen(["chromium", *flags, page], stderr=subprocess.DEVNULL) as browser:
            try:
                return reports.get(timeout=120)
            finally:
                browser.terminate()
                server.shutdown()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        videos = [Path(name) for name in sys.argv[1:]]
        for name in () if videos else ("sample.mp4", "sample.webm"):
            videos += run("sample", record=Path(folder, name)).written
        seen = {video.name: play(video) for video in videos}
    for name, report in seen.items():
        print(name, report)
    sys.exit(not all(report["played"] and report["frames"] for report in seen.values()))
