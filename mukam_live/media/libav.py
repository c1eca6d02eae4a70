"""The one place that imports PyAV: loaded before OpenCV, its bundled X11 libraries make `cv2.imshow` hang."""

import cv2  # noqa: F401

# isort: split
import av
import av.filter
from av.video.reformatter import VideoReformatter

__all__ = ["VideoReformatter", "av"]
