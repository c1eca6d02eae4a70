"""A video file that is playable at every moment of its writing."""

from contextlib import ExitStack
from fractions import Fraction
from pathlib import Path
from typing import NamedTuple

from mukam_live.arrays import Array
from mukam_live.media import Source
from mukam_live.media.libav import av
from mukam_live.media.video import VideoFile
from mukam_live.outputs.paths import writing
from mukam_live.outputs.sound import Sound, open_sound


class _Format(NamedTuple):
    container_options: dict[str, str]
    video_codec: str
    video_options: dict[str, str]
    sound_codec: str


# Neither encoder holds a frame back, and each container is flushed every 80 ms or so. An MP4 is written in
# fragments, and becomes an ordinary one when it is closed.
_FLUSHED = {"flush_packets": "1", "max_interleave_delta": "50000"}
_FRAGMENTS = _FLUSHED | {"movflags": "hybrid_fragmented+delay_moov+default_base_moof", "frag_duration": "80000"}
_CLUSTERS = _FLUSHED | {"cluster_time_limit": "70"}
_H264 = {"preset": "ultrafast", "tune": "zerolatency", "crf": "23"}
_VP9 = {"deadline": "realtime", "cpu-used": "8", "lag-in-frames": "0", "crf": "30", "b": "0", "row-mt": "1"}
_FORMATS = {
    ".mp4": _Format(_FRAGMENTS, "libx264", _H264, "aac"),
    ".mkv": _Format(_CLUSTERS, "libx264", _H264, "aac"),
    ".webm": _Format(_CLUSTERS, "libvpx-vp9", _VP9, "libopus"),
}
_TICKS_PER_SECOND = 90_000
_BT601, _BT709, _LIMITED_RANGE = 6, 1, 1


class Encoder:
    """The file is created with the first frame, which gives its size and its time 0."""

    def __init__(self, path: Path, source: Source) -> None:
        self._path, self._source = path, source
        self._format = _FORMATS[path.suffix.lower()]
        self._opened = ExitStack()
        self._sound: Sound | None = None
        self._start: float | None = None
        self._ticks = -1
        self._frame_ticks = round(_TICKS_PER_SECOND / source.fps)
        self._waiting: list[av.Packet] = []

    def write(self, planes: Array, seconds: float) -> None:
        """`planes` is a YUV 4:2:0 picture as OpenCV lays it out."""
        picture = av.VideoFrame.from_numpy_buffer(planes, "yuv420p")
        with writing(self._path, av.FFmpegError):
            if self._start is None:
                self._start = seconds
                self._open(picture.width, picture.height, seconds)
            picture.pts = self._ticks = max(round((seconds - self._start) * _TICKS_PER_SECOND), self._ticks + 1)
            self._store_waiting(until=self._ticks)
            self._waiting = self._video.encode(picture)
            if not self._sound:
                self._store_waiting(until=self._ticks + self._frame_ticks)

    def close(self) -> None:
        with writing(self._path, av.FFmpegError), self._opened:
            if self._sound and self._waiting:
                self._store_waiting(until=self._ticks + self._frame_ticks)
                self._sound.finish(to_its_end=self._source.ended)

    def _store_waiting(self, until: int) -> None:
        """Beside sound, a frame waits for the next one: a fragment may end on it, and must know how long it lasts."""
        packets, self._waiting = self._waiting, []
        for packet in packets:
            packet.duration = until - (packet.pts or 0)
            self._container.mux(packet)
        if self._sound and packets:
            self._sound.write_until(until / _TICKS_PER_SECOND)

    def _open(self, width: int, height: int, start: float) -> None:
        self._container = self._opened.enter_context(
            av.open(str(self._path.absolute()), "w", container_options=self._format.container_options)
        )
        rate = Fraction(self._source.fps).limit_denominator(1001)
        video = self._container.add_stream(self._format.video_codec, rate, self._format.video_options)
        assert isinstance(video, av.VideoStream)
        self._video, codec = video, video.codec_context
        codec.width, codec.height, codec.pix_fmt = width, height, "yuv420p"
        codec.time_base = video.time_base = Fraction(1, _TICKS_PER_SECOND)
        codec.sample_aspect_ratio = self._source.pixel_aspect
        codec.colorspace, codec.color_range = _BT601, _LIMITED_RANGE  # What OpenCV's conversion gives.
        codec.color_primaries = codec.color_trc = _BT709
        codec.gop_size = max(1, round(2 * self._source.fps))
        codec.thread_type, codec.thread_count = "SLICE", 1 if width * height <= 1280 * 720 else 0
        if isinstance(self._source, VideoFile):
            self._sound = self._opened.enter_context(
                open_sound(self._source, start, self._container, self._format.sound_codec)
            )
