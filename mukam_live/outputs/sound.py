"""Carries a file's sound into its recording."""

import logging
import math
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from mukam_live.media.decoding import open_container
from mukam_live.media.libav import av
from mukam_live.media.video import VideoFile

log = logging.getLogger(__name__)

_RATE = 48_000


@contextmanager
def open_sound(
    source: VideoFile, start: float, output: av.container.OutputContainer, codec: str
) -> Iterator["Sound | None"]:
    """The source's sound from `start` on. It is read apart from the pictures, so their interleaving does not matter."""
    if source.files and not source.files[0].is_file():
        log.warning("%s can be read only once, so the recording has no sound", source.name)
        yield None
        return
    with open_container(source.address, source.name) as container:
        stream = container.streams.best("audio")
        if isinstance(stream, av.AudioStream) and stream.codec_context and stream.codec_context.sample_rate:
            yield Sound(stream, source.origin + start, output, codec)
            return
        if stream is not None:
            log.warning("the sound of %s cannot be decoded, so the recording has none", source.name)
        yield None


class Sound:
    """Sound that is already in the recording's codec is copied. Any other is encoded again."""

    def __init__(self, stream: av.AudioStream, origin: float, output: av.container.OutputContainer, codec: str) -> None:
        self._input, self._origin, self._output = stream, origin, output
        self._written = -math.inf
        decoder = stream.codec_context
        self._copying = decoder.codec.id == av.Codec(codec, "w").id and bool(decoder.extradata)
        if self._copying:
            self._stream = output.add_stream_from_template(stream)
            self._packets = self._copied()
        else:
            layout = "mono" if decoder.channels == 1 else "stereo"
            options = {"aac_coder": "fast"} if codec == "aac" else {}
            self._stream = output.add_stream(codec, _RATE, options, layout=layout)  # type: ignore[assignment]
            self._packets = self._encoded()

    def write_until(self, seconds: float) -> None:
        while self._written < seconds and (packet := next(self._packets, None)):
            self._written = (packet.pts or 0) * float(packet.time_base)
            self._output.mux(packet)

    def finish(self, to_its_end: bool) -> None:
        if to_its_end:
            self.write_until(math.inf)
        if not self._copying:
            self._output.mux(self._stream.encode(None))

    def _read(self) -> Iterator[av.Packet]:
        """On the recording's clock, from one packet before its start, which a decoder needs to settle."""
        assert isinstance(self._input.container, av.container.InputContainer)
        shift = round(self._origin / float(self._input.time_base))
        with suppress(av.FFmpegError, OSError):  # The source reports a damaged file.
            for packet in self._input.container.demux(self._input):
                if packet.pts is not None:
                    packet.pts = packet.dts = packet.pts - shift
                if packet.size and (packet.pts is None or packet.pts + (packet.duration or 0) >= 0):
                    yield packet

    def _copied(self) -> Iterator[av.Packet]:
        last = -math.inf
        for packet in self._read():
            if packet.pts is not None and packet.pts > last:
                last, packet.stream = packet.pts, self._stream
                yield packet

    def _encoded(self) -> Iterator[av.Packet]:
        graph, graph_input = None, None
        for packet in self._read():
            with suppress(av.InvalidDataError):  # A spoilt packet becomes silence.
                for samples in self._input.decode(packet):
                    if (form := (samples.format.name, samples.layout.name, samples.sample_rate)) != graph_input:
                        graph, graph_input = self._resampler(samples, from_start=graph is None), form
                    assert graph
                    graph.push(samples)
                    with suppress(av.BlockingIOError):
                        while resampled := graph.pull():
                            assert isinstance(resampled, av.AudioFrame)
                            yield from self._stream.encode(resampled)

    def _resampler(self, samples: av.AudioFrame, from_start: bool) -> av.filter.Graph:
        """It follows the timestamps: gaps are filled with silence, so that the sound stays in step."""
        graph = av.filter.Graph()
        encoder = self._stream.codec_context
        graph.link_nodes(
            graph.add_abuffer(
                sample_rate=samples.sample_rate,
                format=samples.format,
                layout=samples.layout,
                time_base=self._input.time_base,
            ),
            graph.add("aresample", f"{_RATE}:async=1:min_hard_comp=0.02" + ":first_pts=0" * from_start),
            graph.add("aformat", f"channel_layouts={encoder.layout.name}"),
            graph.add("abuffersink"),
        ).configure()
        return graph
