"""Open Sound Control: FaceOSC's bundle, then our own. docs/hci.md lists the addresses."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np
from pythonosc.osc_bundle_builder import IMMEDIATELY, OscBundleBuilder
from pythonosc.osc_message_builder import build_msg

from mukam_live.media import Frame
from mukam_live.outputs.udp import UdpSender
from mukam_live.results import Face
from mukam_live.scheme import IBUG68
from mukam_live.signals.anatomy import EYE_SPAN, anatomy_of
from mukam_live.signals.pose import from_front

Message = tuple[str, list[Any]]

_EYE_SPAN = 23.6
"""In the units of FaceOSC's model."""
_GESTURES = {  # FaceOSC's left is the picture's.
    "mouth/width": (48, 54),
    "mouth/height": (62, 66),
    "eyebrow/left": (38, 20),
    "eyebrow/right": (43, 23),
    "eye/left": (38, 41),
    "eye/right": (43, 46),
    "jaw": (33, 8),
    "nostrils": (31, 35),
}
_STARTS, _ENDS = np.array(list(_GESTURES.values())).T
_RAW_POINTS = np.delete(np.arange(68), (60, 64))


class OscSender(UdpSender):
    """A sink that sends to PORT or "HOST:PORT"."""

    def write(self, frame: Frame, faces: Sequence[Face]) -> None:
        self._send_bundle(_face_osc(faces[0]) if faces else [("/found", [0])])
        self._send_bundle([("/mukam/faces", [face.id for face in faces])])
        for face in faces:
            if face.pose:
                self._send_bundle(_signals(face))

    def _send_bundle(self, messages: Iterable[Message]) -> None:
        bundle = OscBundleBuilder(IMMEDIATELY)
        for message in messages:
            bundle.add_content(build_msg(*message))
        self.send(bundle.build().dgram)


def _face_osc(face: Face) -> Iterator[Message]:
    anatomy, pose = anatomy_of(face.scheme), face.pose
    is_ibug = anatomy is not None and anatomy.scheme is IBUG68
    points = face.points[_RAW_POINTS] if is_ibug else face.points
    yield "/found", [1]
    yield "/pose/position", points.mean(0).tolist()
    if pose:
        yield "/pose/scale", [pose.scale * EYE_SPAN / _EYE_SPAN]
        yield "/pose/orientation", list(pose.xyz_radians)
    if pose and anatomy and is_ibug:
        shape = anatomy.head.points.copy()
        from_front(face.points.copy(), pose.projection, shape)
        lengths = np.linalg.norm(shape[_STARTS] - shape[_ENDS], axis=1) / np.linalg.norm(shape[36] - shape[45])
        yield from ((f"/gesture/{name}", [_EYE_SPAN * x]) for name, x in zip(_GESTURES, lengths.tolist(), strict=True))
    if is_ibug:
        yield "/raw", points.ravel().tolist()


def _signals(face: Face) -> Iterator[Message]:
    for name, values in (
        ("pose", face.pose and face.pose[:6]),
        ("expression", face.expression and face.expression[:5]),
    ):
        if values:
            yield f"/mukam/{name}", [face.id, *map(float, values)]
    for event in face.events or ():
        yield f"/mukam/event/{event.kind}", [face.id]
