"""Video files, on disk or on a server."""

import logging
import os
from collections.abc import Generator, Iterator
from pathlib import Path

from mukam_live.errors import SourceError
from mukam_live.media.decoding import Converter, as_fraction, nominal_fps, video_stream
from mukam_live.media.libav import av
from mukam_live.media.source import Frame, StoredSource

log = logging.getLogger(__name__)

_LONGEST_SHORTFALL_SECONDS = 0.5


class VideoFile(StoredSource):
    address: str
    """Where FFmpeg finds the file. It may hold a password."""
    origin = 0.0
    """The first frame's time on the file's own clock, which its sound shares."""

    def __init__(self, container: av.container.InputContainer, name: str, file: Path | None) -> None:
        self.name, self.address = name, container.name
        self.files = (file,) if file else ()
        self.duration = container.duration / av.time_base if container.duration else None
        super().__init__(self._frames(container))

    def _frames(self, container: av.container.InputContainer) -> Generator[Frame, None, None]:
        with container:
            stream = video_stream(container, self.name)
            stream.codec_context.thread_type = "AUTO"
            stream.codec_context.thread_count = min(4, max(1, (os.cpu_count() or 1) - 1))
            self.fps = nominal_fps(stream)
            in_avi = container.format.name == "avi"  # It stores decoding times only.
            number, seconds, offset = 0, 0.0, 0.0
            for number, picture in enumerate(self._decode(container, stream), 1):
                ticks = picture.dts if in_avi else picture.pts
                stamp = None if ticks is None else ticks * float(stream.time_base)
                if number == 1:
                    convert = Converter(picture)
                    self.origin = offset = stamp or 0.0
                    if aspect := stream.codec_context.sample_aspect_ratio:
                        self.pixel_aspect = 1 / as_fraction(aspect) if convert.transposed else as_fraction(aspect)
                elif stamp is not None and stamp - offset > seconds:
                    seconds = stamp - offset
                elif stamp is not None and stamp - offset > seconds - 1:
                    seconds += 0.001  # A repeated stamp: the frames after it keep their own times.
                else:  # No clock, or one that started again, as in joined files.
                    seconds += 1 / self.fps
                    offset = offset if stamp is None else stamp - seconds
                yield Frame(convert(picture), seconds, number)
        if not number:
            raise SourceError(f"cannot read {self.name}: none of its frames can be decoded")
        if self.damaged:
            log.warning("%s is cut short or damaged; %d frames (%.1f s) could be read", self.name, number, seconds)

    def _decode(self, container: av.container.InputContainer, stream: av.VideoStream) -> Iterator[av.VideoFrame]:
        """Every picture that can be had. Whatever is lost is noted."""
        end = 0.0
        try:
            for packet in container.demux():
                if packet.pts is not None:
                    end = max(end, (packet.pts + (packet.duration or 0)) * float(packet.time_base))
                if packet.stream is stream and packet.size:
                    self.damaged |= packet.is_corrupt
                    yield from self._decode_packet(stream, packet)
        except (av.FFmpegError, OSError):
            self.damaged = True
        yield from self._decode_packet(stream, None)
        self.damaged |= end < (self.duration or 0) - _LONGEST_SHORTFALL_SECONDS - 1 / self.fps

    def _decode_packet(self, stream: av.VideoStream, packet: av.Packet | None) -> list[av.VideoFrame]:
        try:
            return stream.codec_context.decode(packet)
        except av.FFmpegError:
            self.damaged = True
            return []
