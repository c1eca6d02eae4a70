"""Real sockets on this machine, with python-osc's and the standard library's decoders."""

import json
import socket
import struct
from dataclasses import replace

import cv2
import numpy as np
import pandas as pd
import pytest
from pythonosc.osc_bundle import OscBundle

from mukam_live import Event, InputError, OpentrackSender, OscSender, OutputError, Tracker
from mukam_live.cli import main
from mukam_live.media import Frame, Source
from mukam_live.outputs.rows import CsvRows, JsonRows
from mukam_live.outputs.udp import parse_address
from tests.acting import Actor, posed
from tests.staging import face_at

GESTURES = {  # On FaceOSC's own mean face.
    "mouth/width": 14.5, "mouth/height": 2.1, "eyebrow/left": 6.75, "eyebrow/right": 6.74,
    "eye/left": 2.93, "eye/right": 2.93, "jaw": 21.9, "nostrils": 6.9,
}  # fmt: skip


class Listener(socket.socket):
    def __init__(self):
        super().__init__(type=socket.SOCK_DGRAM)
        self.bind(("127.0.0.1", 0))
        self.settimeout(2)
        self.port = self.getsockname()[1]

    def bundle(self):
        return {message.address: message.params for message in OscBundle(self.recv(9000))}

    def opentrack(self):
        return struct.unpack("<6d", self.recv(9000))


@pytest.fixture
def listener():
    with Listener() as listener:
        yield listener


def test_faceosc_bundle_has_its_order_types_and_units(listener):
    face = Actor().face(yaw=20)
    with OscSender(listener.port) as sender:
        sender.write(None, [face])
    bundle = listener.bundle()
    gestures = [f"/gesture/{name}" for name in GESTURES]
    assert list(bundle) == ["/found", "/pose/position", "/pose/scale", "/pose/orientation", *gestures, "/raw"]
    assert [{type(value) for value in values} for values in bundle.values()] == [{int}] + [{float}] * 12
    raw = np.reshape(bundle["/raw"], (66, 2))
    assert raw == pytest.approx(face.points[[*range(60), 61, 62, 63, 65, 66, 67]], abs=1e-3)
    assert bundle["/pose/position"] == pytest.approx(raw.mean(0), abs=1e-3)
    assert bundle["/pose/scale"] == pytest.approx([180 / 23.6], 0.01)
    assert bundle["/pose/orientation"] == pytest.approx([0, np.radians(20), 0], abs=0.01)
    assert [bundle[name][0] for name in gestures] == pytest.approx(list(GESTURES.values()), rel=0.2, abs=0.5)


def test_faceoscs_left_is_the_pictures(listener):
    with OscSender(listener.port) as sender:
        sender.write(None, [Actor().face(right=1)])
    bundle = listener.bundle()
    assert bundle["/gesture/eye/left"] < bundle["/gesture/eye/right"]


def test_our_own_signals_follow_for_every_face(listener):
    faces = [posed(10, id=3), posed(-5, id=4, events=(Event("nod", 1.0),))]
    with OscSender(f"127.0.0.1:{listener.port}") as sender:
        sender.write(None, faces)
        sender.write(None, [])
        sender.write(None, [face_at(50, 50)])
    _, present, first, second, lost, nobody, bare = (listener.bundle() for _ in range(7))
    assert present == {"/mukam/faces": [3, 4]}
    assert first == {"/mukam/pose": [3, 10, 0, 0, 0, 0, 500], "/mukam/expression": [3, *faces[0].expression[:5]]}
    assert second["/mukam/event/nod"] == [4]
    assert (lost, nobody) == ({"/found": [0]}, {"/mukam/faces": []})
    assert list(bare) == ["/found", "/pose/position", "/raw"]


def test_opentrack_is_absolute_until_recentred_and_silent_with_no_face(listener):
    with OpentrackSender(listener.port) as sender:
        sender.write(None, [posed(1, 2, 3, 40, 50, 600)])
        sender.recentre()
        for faces in ([], [replace(posed(), pose=None)], [posed(1, 2, 3, 40, 50, 600)], [posed(6, 2, 3, 40, 50, 500)]):
            sender.write(None, faces)
    assert [listener.opentrack() for _ in range(3)] == [(4, -5, 60, 1, 2, 3), (0,) * 6, (0, 0, -10, 5, 0, 0)]


def test_every_sign_on_a_real_turned_face(listener, data, tmp_path):
    """The face is turned up and to its own right, which is the picture's left. Then it is tilted, moved and shrunk."""
    (photo,) = (data / "test/pose").glob("person031??+30+30.jpg")
    image = cv2.imread(str(photo))
    points = Tracker().locate(image)[0].points
    assert points[30, 0] < points[[0, 16], 0].mean() - 10
    clockwise = cv2.getRotationMatrix2D(points[27].tolist(), -20, 0.8) + np.array([[0, 0, 60], [0, 0, -30]])
    cv2.imwrite(str(tmp_path / "a.png"), image)
    cv2.imwrite(str(tmp_path / "b.png"), cv2.warpAffine(image, clockwise, image.shape[1::-1], borderMode=1))
    with Listener() as osc:
        words = f"--no-window --opentrack {listener.port} --osc {osc.port} --export".split()
        assert main([str(tmp_path), *words, str(tmp_path / "a.csv")]) == 0
        turned, _, _, tilted = (osc.bundle().get("/pose/orientation") for _ in range(4))
    first, second = np.array([listener.opentrack(), listener.opentrack()])
    assert (first[3:5] > (15, 8)).all()
    assert ((second - first)[[0, 1, 2, 5]] > (3, 1, 3, 10)).all()
    assert (turned[0] < -0.15, turned[1] > 0.25, tilted[2] > turned[2] + 0.15) == (True, True, True)
    row = pd.read_csv(tmp_path / "a.csv").iloc[0]
    assert list(row[["pose_Rx", "pose_Ry", "pose_Rz"]]) == pytest.approx(turned, abs=0.001)
    assert list(row[["pose_Tx", "pose_Ty", "pose_Tz"]] / [10, -10, 10]) == pytest.approx(first[:3], abs=0.01)
    assert list(row[["yaw", "pitch", "roll"]]) == pytest.approx(first[3:], abs=0.01)


def test_exports_carry_every_signal():
    face, frame = posed(10, events=(Event("blink", 0), Event("nod", 0))), Frame(None, 0.0)
    rows = CsvRows(Source(), face.scheme)
    cells = dict(zip(rows.header.strip().split(","), rows.row(frame, face).strip().split(","), strict=True))
    fields = json.loads(JsonRows().row(frame, face))
    assert list(cells)[5:12] == ["pose_Tx", "pose_Ty", "pose_Tz", "pose_Rx", "pose_Ry", "pose_Rz", "x_0"]
    assert (cells["events"], fields["events"]) == ("blink nod", ["blink", "nod"])
    assert fields["pose"] == {"yaw": 10, "pitch": 0, "roll": 0, "x": 0, "y": 0, "z": 500}
    for name, ratio in face.expression.ratios._asdict().items():
        assert float(cells[name]) == fields["expression"][name] == round(getattr(face.expression, name), 3)
        assert float(cells[f"{name}_ratio"]) == fields["ratios"][name] == round(ratio, 4)
    bare = json.loads(JsonRows().row(frame, face_at(9, 9)))
    assert [bare[name] for name in ("pose", "expression", "ratios", "events")] == [None] * 4


def test_a_receiver_that_never_reads_stalls_nothing(listener):
    face = posed(7)
    with OpentrackSender(listener.port) as sender:
        for _ in range(20000):
            sender.write(None, [face])
    assert listener.opentrack()[3] == 7


def test_a_datagram_that_cannot_leave_is_dropped_with_one_warning(listener, caplog):
    with OscSender(listener.port) as sender:
        for datagram in (bytes(70000), bytes(70000), b"next"):
            sender.send(datagram)
    assert (listener.recv(9), len(caplog.records)) == (b"next", 1)


def test_addresses():
    parsed = [parse_address(address) for address in (8338, " 1 ", "studio:9000", "[::1]:5")]
    assert parsed == [("127.0.0.1", 8338), ("127.0.0.1", 1), ("studio", 9000), ("::1", 5)]


@pytest.mark.parametrize("address", ["", "0", "65536", "studio", ":80", "a:b:80", "-1", "8338.0"])
def test_a_wrong_address_is_refused(address):
    with pytest.raises(InputError, match="HOST:PORT"):
        parse_address(address)


def test_an_unknown_host_is_named(monkeypatch):
    def unknown(*arguments, **options):
        raise socket.gaierror("Name or service not known")

    monkeypatch.setattr(socket, "getaddrinfo", unknown)
    with pytest.raises(OutputError, match="studio"):
        OscSender("studio:9000")
