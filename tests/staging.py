"""Staged clips, a stand-in tracker and a stand-in camera, for the tests and benchmarks of the app."""

import time
from contextlib import contextmanager
from fractions import Fraction
from unittest import mock

import cv2
import numpy as np

from mukam_live.media import camera
from mukam_live.media.libav import av
from mukam_live.results import Face, Inspection
from mukam_live.scheme import IBUG68

RING = 12 * np.column_stack([np.cos(np.linspace(0, 6, 68)), np.sin(np.linspace(0, 6, 68))])


def face_at(x, y, id=0):
    return Face(id, RING + np.array([x, y]), 0.9, np.ones(68), IBUG68)


def spot_image(index, size=(96, 64)):
    """A white spot on grey. Its centre is at (20 + index % 50, 30)."""
    image = np.full((size[1], size[0], 3), 60, np.uint8)
    image[26:35, 16 + index % 50 : 25 + index % 50] = 255
    return image


class SpotTracker:
    """Reports a face around a picture's white pixels."""

    scheme = IBUG68
    model_hash = "spot"

    def __init__(self, **settings):
        pass

    def locate(self, image):
        spot = cv2.moments((image[..., 2] > 200).astype(np.uint8))
        return [face_at(spot["m10"] / spot["m00"], spot["m01"] / spot["m00"])] if spot["m00"] else []

    def update(self, image, seconds):
        return self.locate(image)

    def reset(self):
        pass

    def inspect(self, image, face):
        rois = face.points[:, None] + np.array([[-2, -2], [2, -2], [2, 2], [-2, 2]])
        responses = np.tile(np.arange(64.0).reshape(8, 8), (68, 1, 1))
        return Inspection(rois, responses, face.points[:, None] + 1, np.full((68, 1), 0.5), {"S1": 2e-5})


def write_clip(path, times, images=None, codec="libx264", pix_fmt="yuv420p", sound=None, prepare=None, **options):
    """`sound` is (codec, rate, start, end, click): a track that is silent but for a 50 ms tone at `click`."""
    images = images or [spot_image(index) for index in range(len(times))]
    with av.open(str(path), "w", options=options) as container:
        video = container.add_stream(codec, 25)
        context = video.codec_context
        context.height, context.width = images[0].shape[:2]
        context.pix_fmt, context.thread_count = pix_fmt, 1
        per_second = 25 if codec.startswith("mpeg") or path.suffix == ".avi" else 1000
        context.time_base = Fraction(1, per_second)
        if prepare:
            prepare(video)
        packets = _tone(container, *sound) if sound else []
        for seconds, image in zip(times, images, strict=True):
            frame = av.VideoFrame.from_ndarray(image, "bgr24")
            frame.pts = round(per_second * seconds)
            packets += video.encode(frame)
        packets += video.encode(None)
        container.mux(sorted(packets, key=lambda packet: packet.dts * float(packet.time_base)))
    return path


def _tone(container, codec, rate, start, end, click):
    stream = container.add_stream(codec, rate, layout="mono")
    times = start + np.arange(round((end - start) * rate)) / rate
    wave = 0.8 * np.sin(2 * np.pi * 880 * times) * ((times >= click) & (times < click + 0.05))
    packets = []
    for first in range(0, len(wave), 1000):
        frame = av.AudioFrame.from_ndarray(wave[None, first : first + 1000].astype(np.float32), "flt", "mono")
        frame.sample_rate, frame.time_base, frame.pts = rate, Fraction(1, rate), round(start * rate) + first
        packets += stream.encode(frame)
    return packets + stream.encode(None)


def read_clip(path):
    """The times and pictures that FFmpeg can get from a file."""
    times, images = [], []
    with av.open(str(path)) as container:
        try:
            for frame in container.decode(video=0):
                times.append(frame.time)
                images.append(frame.to_ndarray(format="bgr24"))
        except av.InvalidDataError:
            pass
    return np.array(times), images


class FakeCapture:
    """A paced camera behind `cv2.VideoCapture`'s interface. It grants `sizes`, above VGA at 30 fps only in MJPG."""

    sizes = ((96, 64), (1280, 720))
    fps = 30

    def __init__(self, index, backend):
        self.index, self.reads, self.released = index, 0, False
        self.properties = {cv2.CAP_PROP_FOURCC: int.from_bytes(b"YUYV", "little")}
        self._started = None

    def isOpened(self):  # noqa: N802
        return True

    def set(self, name, value):
        self.properties[name] = value
        return True

    def get(self, name):
        if name == cv2.CAP_PROP_FPS:
            compressed = self.properties[cv2.CAP_PROP_FOURCC] == int.from_bytes(b"MJPG", "little")
            return self.fps if compressed or self.size[0] <= 640 else 10
        return self.properties.get(name, -1)

    @property
    def size(self):
        return min(self.sizes, key=lambda size: abs(size[0] - self.properties.get(cv2.CAP_PROP_FRAME_WIDTH, 0)))

    def picture(self):
        return spot_image(self.reads, self.size)

    def read(self):
        self._started = self._started or time.perf_counter()
        self.reads += 1
        image = self.picture()
        time.sleep(max(0, self._started + self.reads / self.get(cv2.CAP_PROP_FPS) - time.perf_counter()))
        return True, image

    def release(self):
        self.released = True


@contextmanager
def plugged_in(*behaviours, devices=None):
    """Each opening of the camera takes the next behaviour, and the last one stays. Yields the captures opened."""
    behaviours, opened = behaviours or (FakeCapture,), []
    devices = [camera.Device(0, "Fake Cam")] if devices is None else devices

    def open_capture(index, backend):
        opened.append(behaviours[min(len(opened), len(behaviours) - 1)](index, backend))
        return opened[-1]

    with mock.patch.object(cv2, "VideoCapture", open_capture), mock.patch.object(camera, "list_cameras", devices.copy):
        yield opened
