import base64
import socketserver
import struct
import threading
import time
import traceback
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler
from itertools import count, islice

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mukam_live import SourceError, open_source, run
from mukam_live.media.libav import av
from mukam_live.media.stream import Stream
from mukam_live.media.urls import without_secrets
from tests.staging import SpotTracker, spot_image, write_clip

LOGIN = "Basic " + base64.b64encode(b"me:hunter2").decode()


@contextmanager
def serving(handler):
    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), handler) as server:
        server.daemon_threads = True
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        yield f"127.0.0.1:{server.server_address[1]}"
        server.shutdown()


class WebCamera(BaseHTTPRequestHandler):
    """MJPEG behind a password. It hangs up after 12 frames."""

    def do_GET(self):
        if self.headers["Authorization"] != LOGIN:
            self.send_response(401)
            self.send_header("WWW-Authenticate", 'Basic realm="camera"')
            self.end_headers()
            return
        self.send_response(200)
        with suppress(ConnectionError):
            self.send_body()

    def send_body(self):
        self.send_header("Content-Type", "multipart/x-mixed-replace; boundary=frame")
        self.end_headers()
        for index in range(12):
            jpeg = cv2.imencode(".jpg", spot_image(index))[1].tobytes()
            self.wfile.write(
                b"--frame\r\nContent-Type: image/jpeg\r\nContent-Length: %d\r\n\r\n%s\r\n" % (len(jpeg), jpeg)
            )
            time.sleep(0.03)

    def log_message(self, *message):
        pass


class RtspCamera(socketserver.StreamRequestHandler):
    """H.264 in RTP, interleaved on the RTSP connection (RFC 2326 and 6184)."""

    def handle(self):
        description = "v=0\r\ns=camera\r\nm=video 0 RTP/AVP 96\r\na=rtpmap:96 H264/90000\r\na=control:video\r\n"
        replies = {
            "DESCRIBE": f"Content-Type: application/sdp\r\nContent-Length: {len(description)}\r\n\r\n{description}",
            "SETUP": "Session: 1\r\nTransport: RTP/AVP/TCP;unicast;interleaved=0-1\r\n\r\n",
        }
        method = None
        while method != "PLAY":
            lines = list(iter(lambda: self.rfile.readline().decode().strip(), ""))
            method, sequence = lines[0].split()[0], next(line for line in lines if line.startswith("CSeq"))
            self.wfile.write((f"RTSP/1.0 200 OK\r\n{sequence}\r\n" + replies.get(method, "\r\n")).encode())
        with suppress(ConnectionError):
            self.play()

    def play(self):
        encoder = av.CodecContext.create("libx264", "w")
        encoder.width, encoder.height, encoder.pix_fmt, encoder.framerate = 96, 64, "yuv420p", 30
        encoder.options = {"tune": "zerolatency"}
        numbers = count()
        for index in range(300):
            (packet,) = encoder.encode(av.VideoFrame.from_ndarray(spot_image(index), "bgr24"))
            units = [unit.rstrip(b"\0") for unit in bytes(packet).split(b"\0\0\1")[1:]]
            for unit in units:
                rtp = struct.pack(">BBHII", 0x80, 96 + 128 * (unit is units[-1]), next(numbers), 3000 * index, 1) + unit
                self.wfile.write(struct.pack(">cBH", b"$", 0, len(rtp)) + rtp)
            time.sleep(1 / 30)


def test_rtsp():
    with serving(RtspCamera) as address, open_source(f"rtsp://me:hunter2@{address}/live") as source:
        frames = list(islice(source, 5))
    assert (source.kind, source.name) == ("stream", f"rtsp://{address}/live")
    spots = [SpotTracker().locate(frame.image)[0].points[0, 0] for frame in frames]
    assert np.diff(spots) == pytest.approx(np.diff([frame.number for frame in frames]), abs=0.5)


def test_a_dropped_stream_is_reopened_and_its_password_goes_nowhere(tmp_path, caplog):
    caplog.set_level("INFO")
    with serving(WebCamera) as address:
        summary = run(
            f"http://me:hunter2@{address}/video?token=hunter2",
            lambda frame, faces: frame.number < 20,
            tracker=SpotTracker(),
            export=tmp_path / "a.csv",
            record=tmp_path / "a.mp4",
        )
    assert summary.frames == summary.frames_with_faces
    assert f"http://{address}/video is back" in caplog.text
    assert "hunter2" not in caplog.text
    assert [b"hunter2" in file.read_bytes() for file in tmp_path.iterdir()] == [False] * 3


def test_a_stream_that_stays_away_is_an_error(monkeypatch):
    monkeypatch.setattr(Stream, "patience_seconds", 0.2)
    with serving(WebCamera) as address:
        source = open_source(f"http://me:hunter2@{address}/")
    with source, pytest.raises(SourceError, match="did not come back"):
        list(source)


def test_a_wrong_password_is_named_but_not_shown():
    with serving(WebCamera) as address:
        url = f"http://me:hunter3@{address}/"
        with pytest.raises(SourceError, match="401") as caught:
            open_source(url)
    assert "hunter3" not in "".join(traceback.format_exception(caught.value))


def test_a_file_on_a_server_loses_no_frame(tmp_path):
    content = write_clip(tmp_path / "a.mkv", np.arange(40) / 25).read_bytes()

    class FileServer(WebCamera):
        def send_body(self):
            self.send_header("Content-Length", len(content))
            self.end_headers()
            self.wfile.write(content)

    with serving(FileServer) as address, open_source(f"http://me:hunter2@{address}/a.mkv") as source:
        time.sleep(0.1)
        assert [frame.seconds for frame in source] == pytest.approx(np.arange(40) / 25)


@given(st.text("@:/?#&= %é"))
def test_no_password_survives(punctuation):
    assert without_secrets(f"rtsp://me:hun{punctuation}ter2@camera:554/live") == "rtsp://camera:554/live"


@pytest.mark.parametrize(
    "url", ["http://cam/a?u=me&p=hunter2", "rtsp://cam/user=me&password=hunter2&channel=1", "rtsp:/me:hunter2@cam/"]
)
def test_other_places_for_a_password(url):
    assert "hunter2" not in without_secrets(url)
    assert "cam" in without_secrets(url)
