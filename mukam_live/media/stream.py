"""Live network streams."""

from contextlib import suppress

from mukam_live.errors import SourceError
from mukam_live.media.decoding import NETWORK_SECONDS, Converter, nominal_fps, open_container, video_stream
from mukam_live.media.libav import av
from mukam_live.media.live import Images, LiveSource
from mukam_live.media.source import Source
from mukam_live.media.urls import without_secrets
from mukam_live.media.video import VideoFile


def open_url(url: str) -> Source:
    """What has a length is a file, and loses no frame. The rest is live."""
    name = without_secrets(url)
    container = open_container(url, name)
    if container.duration or (container.size or 0) > 0:
        return VideoFile(container, name, None)
    return Stream(container, name)


class Stream(LiveSource):
    kind = "stream"
    stall_seconds = NETWORK_SECONDS
    patience_seconds = 30.0

    def __init__(self, container: av.container.InputContainer, name: str) -> None:
        self.name, self._url = name, container.name
        super().__init__(self._images(container))

    def _connect(self) -> Images:
        yield from self._images(open_container(self._url, self.name))

    def _images(self, container: av.container.InputContainer) -> Images:
        with container, suppress(av.FFmpegError, OSError):
            stream = video_stream(container, self.name)
            self.fps = nominal_fps(stream)
            convert = None
            for packet in container.demux(stream):
                with suppress(av.InvalidDataError):  # Lost packets spoil a picture, not the stream.
                    for picture in stream.decode(packet):
                        convert = convert or Converter(picture)
                        yield convert(picture)
        raise SourceError(f"{self.name} stopped sending pictures")
