"""Measure the signals: blinks, false events, pose jitter, cross-talk and cost.

    python -m benchmarks.hci [TASK ...] [--data DIR]

Prints one JSON object. The yardstick's `blinks` and `pose` tasks give the figures that are compared with the peers.
"""

import argparse
import json
import os
import time
from collections import Counter
from pathlib import Path
from unittest import mock

import cv2
import numpy as np

from benchmarks import yardstick
from mukam_live import Tracker
from mukam_live.signals import SignalReader
from mukam_live.training.expressions import shut_eye

TUNED_ON = 5
"""Thresholds were chosen on the blink clips of people 1 to 5."""


def follow(tracker, images):
    tracker.reset()
    return [next(iter(tracker.update(image, number / 30)), None) for number, image in enumerate(images)]


def blink_clips(tracker, data):
    """People sit and blink, so every other event is false."""
    labels = json.loads((data / "test/blinks/blinks.json").read_text())
    figures = {}
    for group, tuned in (("people_1_to_5", True), ("other_people", False)):
        chosen = {name: spans for name, spans in labels.items() if (int(name[:6]) <= TUNED_ON) == tuned}
        tracks = {name: follow(tracker, yardstick.frames(data / "test/blinks" / name)) for name in chosen}
        faces = [face for track in tracks.values() for face in track if face]
        kinds = Counter(event.kind for face in faces for event in face.events)
        blinks = {name: [n for n, face in enumerate(track) if has_blink(face)] for name, track in tracks.items()}
        hits, real = (
            sum(yardstick.matched(blinks[name], chosen[name]) for name in chosen),
            sum(map(len, chosen.values())),
        )
        reported = kinds.pop("blink", 0)
        figures[group] = {"f1": 2 * hits / (reported + real), "hits": hits, "reported": reported, "real": real}
        figures[group] |= {"false_events": dict(kinds), "false_per_minute": kinds.total() / (len(faces) / 1800)}
    return figures


def has_blink(face):
    return face is not None and any(event.kind == "blink" for event in face.events)


def staged_heads(tracker, data):
    """The yardstick's staged head. At rest, under sensor noise; then its jaw drops by 6% of the eye span and back."""
    drops = [0] * 50 + list(3 - 3 * np.cos(np.arange(32) * 2 * np.pi / 8))
    jitter, talking = [], []
    for seed, photo in enumerate(sorted((data / "test/stills/300w-common").glob("*.jpg"))[::30]):
        truth = yardstick.read_pts(photo.with_suffix(".pts"))
        turn = 100 / abs(truth[45] - truth[36]) + 0j
        poses = [(turn, 320 + 240j - turn * truth.mean(), drop) for drop in drops]
        faces = follow(tracker, yardstick.staged(photo, truth, poses, seed))[20:]
        if all(faces):
            angles = np.array([face.pose[:3] for face in faces])
            jitter.append(abs(np.diff(angles[:30], axis=0)).mean(0))
            talking.append(angles[30:].std(0))
    return {"faces": len(jitter), "jitter": by_angle(jitter), "sd_while_talking": by_angle(talking)}


def by_angle(rows):
    return dict(zip(("yaw", "pitch", "roll"), np.median(rows, 0), strict=True))


def imm_photos(tracker, data):
    """Each IMM person's neutral photo calibrates for 2 s. Then their smile, and their two turns of about 30°."""
    rows = []
    for person in range(1, 41):
        neutral, *others = (cv2.imread(str(next((data / "imm").glob(f"{person:02}-{n}?.jpg")))) for n in range(1, 5))
        reader, start = tracker._reader(), read_photo(tracker, neutral)
        for _ in range(20):
            reader.read(*start, 0.0, 0.1)
        seen = [read_photo(tracker, photo) for photo in others]
        rows.append([[reader.read(*photo, 0.0, 1e-3) for _ in range(99)][-1][1][:5] for photo in seen])
    values, names = np.array(rows), ("left_eye", "right_eye", "mouth_open", "smile", "brow_raise")
    means = {"smiling": values[:, 0].mean(0), "turned": values[:, 1:].mean((0, 1))}
    return {photo: dict(zip(names, mean, strict=True)) for photo, mean in means.items()}


def staged_eyes(tracker, data):
    """On each IMM person's neutral photo, lids are warped shut for 0.4 s, or an eye is covered. What fires?"""
    fired = {name: Counter() for name in ("both_shut", "left_shut", "right_shut", "left_covered")}
    for photo in sorted((data / "imm").glob("*-1?.jpg")):
        grey = cv2.imread(str(photo), cv2.IMREAD_GRAYSCALE)
        points = tracker.locate(grey)[0].points
        left, right = (tracker.scheme.parts[eye] for eye in ("left_eye", "right_eye"))
        wink = shut_eye(grey, points, left, 1)
        centre, radius = points[list(left)].mean(0).astype(int).tolist(), int(np.ptp(points[36:46, 0]) / 4)
        covered = cv2.circle(grey.copy(), centre, radius, int(grey[centre[1] + radius, centre[0]]), cv2.FILLED)
        pictures = shut_eye(*wink, right, 1)[0], wink[0], shut_eye(grey, points, right, 1)[0], covered
        for counts, picture in zip(fired.values(), pictures, strict=True):
            faces = follow(tracker, [grey] * 24 + [picture] * 12 + [grey] * 6)
            counts["+".join(event.kind for face in faces if face for event in face.events) or "nothing"] += 1
    return {name: dict(counts) for name, counts in fired.items()}


def read_photo(tracker, image):
    """What the tracker hands to the signals for this photo's face."""
    with mock.patch.object(SignalReader, "read", autospec=True, side_effect=SignalReader.read) as read:
        tracker.locate(image)
    return read.call_args_list[0].args[1:4]


def microseconds(tracker, data):
    """Median time to read the signals and build the `Face`, within `update`."""
    spent, build = [], tracker._face

    def timed(*arguments):
        began = time.perf_counter()
        face = build(*arguments)
        spent.append(1e6 * (time.perf_counter() - began))
        return face

    images = [yardstick.letterbox(image) for image in yardstick.frames(data / "test/clips/clm-default.wmv")]
    with mock.patch.object(tracker, "_face", timed):
        follow(tracker, images)
    return np.median(spent)


def main():
    tasks = {task.__name__: task for task in (blink_clips, staged_heads, imm_photos, staged_eyes, microseconds)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("tasks", nargs="*", help=f"any of {', '.join(tasks)} (default: all)")
    parser.add_argument("--data", type=Path, default=os.environ.get("MUKAM_DATA"), help="default: $MUKAM_DATA")
    arguments = parser.parse_args()
    if arguments.data is None or not set(arguments.tasks) <= set(tasks):
        parser.error("give --data or set MUKAM_DATA, and name only tasks that exist")
    cv2.setNumThreads(1)
    tracker = Tracker()
    figures = {name: tasks[name](tracker, arguments.data) for name in arguments.tasks or tasks}
    print(json.dumps(yardstick.rounded(figures)))


if __name__ == "__main__":
    main()
