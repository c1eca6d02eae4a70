"""Opening video with FFmpeg, and turning its frames into upright BGR pictures."""

from fractions import Fraction
from typing import Any

import cv2
import numpy as np

from mukam_live.arrays import Image
from mukam_live.errors import SourceError
from mukam_live.media.libav import VideoReformatter, av
from mukam_live.media.source import MOST_PIXELS, check_size, too_large

NETWORK_SECONDS = 5.0
_BT709 = 1
_HDR_TRANSFERS = (16, 18)  # PQ and HLG


def open_container(address: str, name: str) -> av.container.InputContainer:
    """`address` may hold a password, so errors speak of `name`, and drop FFmpeg's own exception."""
    options = {"max_pixels": str(MOST_PIXELS), "rtsp_flags": "prefer_tcp", "fpsprobesize": "3"}
    try:
        return av.open(address, options=options, timeout=(4 * NETWORK_SECONDS, NETWORK_SECONDS))
    except (av.InvalidDataError, av.EOFError):
        problem = "it is damaged, or is not a video"
    except av.ExitError:
        problem = "it does not answer"
    except (av.FFmpegError, OSError) as error:
        problem = str(error.strerror)
    raise SourceError(f"cannot read {name}: {problem}")


def video_stream(container: av.container.InputContainer, name: str) -> av.VideoStream:
    """The main one, never a song's cover picture."""
    streams = [stream for stream in container.streams.video if not stream.disposition & stream.disposition.attached_pic]
    if not streams or container.format.name == "tty":  # FFmpeg would render a text file as video.
        raise SourceError(f"{name} holds no video")
    best = container.streams.best("video")
    stream = next((stream for stream in streams if stream is best), streams[0])
    if stream.codec_context is None:
        raise SourceError(f"{name} uses a video codec that FFmpeg cannot decode")
    check_size(name, stream.codec_context.width, stream.codec_context.height)
    if not stream.codec_context.width:
        raise SourceError(f"{too_large(name)}, or is damaged")
    stream.codec_context.options = {"max_pixels": str(MOST_PIXELS)}
    return stream


def nominal_fps(stream: av.VideoStream) -> float:
    """Browsers' WebM files claim 1000 frames a second."""
    rates = [float(rate) for rate in (stream.average_rate, stream.guessed_rate) if rate]
    return next((rate for rate in rates if rate < 1000), 30.0)


def as_fraction(rational: Any) -> Fraction:
    return Fraction(rational.numerator, rational.denominator)


class Converter:
    """Shows one stream's frames as a player would: turned by their metadata, and with HDR mapped to sRGB."""

    def __init__(self, first: av.VideoFrame) -> None:
        self._reformatter = VideoReformatter()
        matrix = first.side_data.get("DISPLAYMATRIX")
        a, b, _, c, d = np.frombuffer(bytes(matrix), np.int32)[:5].tolist() if matrix else (1, 0, 0, 0, 1)
        self.transposed = abs(b) > abs(a)
        flip_x, flip_y = (c < 0, b < 0) if self.transposed else (a < 0, d < 0)
        self._flip_code = {(True, False): 1, (False, True): 0, (True, True): -1}.get((flip_x, flip_y))

    def __call__(self, frame: av.VideoFrame) -> Image:
        target = _BT709 if frame.color_trc in _HDR_TRANSFERS else None
        image: Any = self._reformatter.reformat(
            frame, format="bgr24", dst_color_trc=target, dst_color_primaries=target, threads=1
        ).to_ndarray()
        if self.transposed:
            image = cv2.transpose(image)
        return np.ascontiguousarray(image if self._flip_code is None else cv2.flip(image, self._flip_code))
