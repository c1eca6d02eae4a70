"""Holds out a tenth of the photos, and scores a finder on them."""

import zlib
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from mukam_live.arrays import Image, Points
from mukam_live.datasets import LabelledPhoto, read_grey
from mukam_live.features.crop import as_pixels
from mukam_live.finder import Detection, Finder
from mukam_live.shape.similarity import align


class Example(NamedTuple):
    image: Image
    centre: complex
    turn: complex


def is_held_out(name: str | Path) -> bool:
    """By the file's name alone, so that it is the same wherever the data is kept."""
    return zlib.crc32(Path(name).name.encode()) % 10 == 0


def read_example(photo: LabelledPhoto, mean: Points) -> Example:
    turn, centre = align(mean, photo.points)
    return Example(read_grey(photo.path), centre, turn)


def placing_errors(detections: Iterable[Detection], example: Example) -> tuple[float, float, float] | None:
    """Of the best detection on the face: centre and size in % of its width, and roll in degrees. None if missed."""
    for detection in detections:
        offset, change = (detection.centre - example.centre) / example.turn, np.log(detection.turn / example.turn)
        if abs(offset) < 0.3 and abs(change.real) < np.log(1.5):
            return 100 * abs(offset), 100 * abs(change.real), abs(np.degrees(change.imag))
    return None


def check_finder(finder: Finder, examples: Iterable[Example], rooms: Sequence[Image]) -> dict[str, float]:
    errors = [placing_errors(finder.search(as_pixels(example.image)), example) for example in examples]
    found = [error for error in errors if error]
    scores: dict[str, float] = {"faces": len(errors), "found": len(found)}
    if found:
        names = "median centre error, %", "median size error, %", "median roll error, degrees"
        scores |= dict(zip(names, np.median(found, axis=0).round(1).tolist(), strict=True))
    return scores | {"rooms": len(rooms), "false faces": sum(len(finder.search(as_pixels(room))) for room in rooms)}
