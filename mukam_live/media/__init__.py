"""Sources of frames: cameras, network streams, video files, photos and the sample clip."""

from mukam_live.media.opening import open_source
from mukam_live.media.source import Frame, Source

__all__ = ["Frame", "Source", "open_source"]
