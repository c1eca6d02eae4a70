"""Carries a file's sound into its recording."""

import logging
import math
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import chain

from mukam_live.media.decoding import open_container
from mukam_live.media.libav import av
from mukam_live.media.video import VideoFile

log = logging.getLogger(__name__)

Packets = Iterator[av.Packet]

_RATE = 48_000


@contextmanager
def open_sound(
    source: VideoFile, start: float, output: av.container.OutputContainer, codec: str
) -> Iterator["Sound | None"]:
    """The source's sound from `start` on. It is read apart from the pictures, so their interleaving does not matter."""
    if source.files and not source.files[0].is_file():
        log.warning("%s cannot be read twice, so the recording has no sound", source.name)
        yield None
        return
    with open_container(source.address, source.name) as container:
        stream, sound = container.streams.best("audio"), None
        if isinstance(stream, av.AudioStream) and stream.codec_context and stream.codec_context.sample_rate:
            packets = _packets(container, stream, source.origin + start)
            if first := next(packets, None):
                sound = Sound(first, packets, output, codec)
        elif stream is not None:
            log.warning("the sound of %s cannot be decoded, so the recording has none", source.name)
        yield sound


def _packets(container: av.container.InputContainer, stream: av.AudioStream, origin: float) -> Packets:
    """On the recording's clock, from one packet before its start, which a decoder needs to settle."""
    shift = round(origin / float(stream.time_base))
    with suppress(av.FFmpegError, OSError):  # The source reports a damaged file.
        for packet in container.demux(stream):
            if packet.pts is not None:
                packet.pts = packet.dts = packet.pts - shift
            if packet.size and (packet.pts is None or packet.pts + (packet.duration or 0) >= 0):
                yield packet


def _seconds(packet: av.Packet) -> float:
    return (packet.pts or 0) * float(packet.time_base)


class Sound:
    """Sound that is already in the recording's codec is copied. Any other is encoded again.

    So is sound that starts late, to get silence before it: an MP4 is unplayable until each track has begun.
    """

    def __init__(self, first: av.Packet, rest: Packets, output: av.container.OutputContainer, codec: str) -> None:
        assert isinstance(first.stream, av.AudioStream)
        self._input, self._output = first.stream, output
        self._written = -math.inf
        decoder = self._input.codec_context
        same_codec = decoder.codec.id == av.Codec(codec, "w").id and bool(decoder.extradata)
        self._copying = same_codec and _seconds(first) < 0.1
        self._stream: av.AudioStream
        if self._copying:
            self._stream = output.add_stream_from_template(self._input)
        else:
            layout = "mono" if decoder.channels == 1 else "stereo"
            options = {"aac_coder": "fast"} if codec == "aac" else {}
            self._stream = output.add_stream(codec, _RATE, options, layout=layout)  # type: ignore[assignment]
        self._packets = (self._copied if self._copying else self._encoded)(chain([first], rest))

    def write_until(self, seconds: float) -> None:
        while self._written < seconds and (packet := next(self._packets, None)):
            self._written = _seconds(packet)
            self._output.mux(packet)

    def finish(self, to_its_end: bool) -> None:
        if to_its_end:
            self.write_until(math.inf)
        if not self._copying:
            self._output.mux(self._stream.encode(None))

    def _copied(self, packets: Packets) -> Packets:
        last = -math.inf
        for packet in packets:
            if packet.pts is not None and packet.pts > last:
                last, packet.stream = packet.pts, self._stream
                yield packet

    def _encoded(self, packets: Packets) -> Packets:
        graph, graph_input = None, None
        for packet in packets:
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
