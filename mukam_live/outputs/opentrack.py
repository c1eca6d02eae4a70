"""Head pose for opentrack's input "UDP over network"."""

import struct
from collections.abc import Sequence

from mukam_live.media import Frame
from mukam_live.outputs.udp import UdpSender
from mukam_live.results import Face


class OpentrackSender(UdpSender):
    """A sink that sends the first face's pose to PORT or "HOST:PORT". With no face, opentrack holds the last pose."""

    def __init__(self, address: int | str) -> None:
        super().__init__(address)
        self._zero: Sequence[float] | None = (0.0,) * 6

    def recentre(self) -> None:
        """Make the next pose zero on every axis."""
        self._zero = None

    def write(self, frame: Frame, faces: Sequence[Face]) -> None:
        if faces and (pose := faces[0].pose):
            axes = (pose.x / 10, -pose.y / 10, pose.z / 10, pose.yaw, pose.pitch, pose.roll)
            self._zero = self._zero or axes
            self.send(struct.pack("<6d", *(axis - zero for axis, zero in zip(axes, self._zero, strict=True))))
