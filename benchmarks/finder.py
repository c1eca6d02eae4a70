"""Scores the face finder alone, on photos that its training held out: python -m benchmarks.finder DATA [FINDER]"""

import cmath
import math
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import cv2
import numpy as np

from benchmarks.fairness import MIDDLE, NEAR, dimmed, rate, report_by_lightness
from mukam_live.arrays import Image
from mukam_live.datasets import find_photos, photo_id, read_dataset
from mukam_live.features.crop import as_pixels
from mukam_live.finder import Detection, Finder
from mukam_live.finder.search import STEPS_FOR_LARGE, STEPS_FOR_SMALL
from mukam_live.model_file.finder import load_finder
from mukam_live.training.finder.check import Example, is_held_out, placing_errors, read_example
from mukam_live.training.finder.train import mean_shape, without_profiles

Search = Callable[[Image], list[Detection]]


def restaged(example: Example, turn: complex, rng: np.random.Generator) -> Example:
    zoom = abs(turn / example.turn)
    image = cv2.resize(example.image, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA)
    step, centre = turn / (example.turn * zoom), complex(*rng.uniform((140, 100), (180, 140)))
    shift = centre - step * ((example.centre + 0.5 + 0.5j) * zoom - 0.5 - 0.5j)
    matrix = np.array([[step.real, -step.imag, shift.real], [step.imag, step.real, shift.imag]])
    return Example(cv2.warpAffine(image, matrix, (320, 240), borderMode=cv2.BORDER_REPLICATE), centre, turn)


def labelled_sets(train: Path, rng: np.random.Generator) -> Iterator[tuple[str, list[Example]]]:
    photos = read_dataset([train / "300w", train / "300w-lp"]).photos
    mean = mean_shape(photos)
    held = [photo for photo in without_profiles(photos, mean) if is_held_out(photo_id(photo))]
    plain = [read_example(photo, mean) for photo in held if photo.path.parent.name == "300w"]
    yield "300-W", plain
    yield "40 px wide", [restaged(face, 40 * face.turn / abs(face.turn), rng) for face in plain]
    yield "rolled 30°", [restaged(face, cmath.rect(90, rng.choice((-1, 1)) * np.pi / 6), rng) for face in plain]
    yield (
        "a quarter cut off",
        [Example(image[:, : int(at.real + abs(turn) / 4)], at, turn) for image, at, turn in plain],
    )
    yield "dimmed", [face._replace(image=dimmed(face.image, rng)) for face in plain]
    yield "300W-LP", [read_example(photo, mean) for photo in held if photo.path.parent.name == "300w-lp"]


def report_fairface(search: Search, folder: Path, rng: np.random.Generator) -> None:
    def is_found(image: Image) -> bool:
        return any(abs(face.centre - MIDDLE) < NEAR and 50 < abs(face.turn) < 150 for face in search(image))

    report_by_lightness(is_found, folder, rng)


def report_rooms(finder: Finder, folder: Path) -> None:
    paths = filter(is_held_out, find_photos([folder]))
    rooms = [as_pixels(np.asarray(cv2.resize(np.asarray(cv2.imread(str(path))), (640, 480)))) for path in paths]
    cycle = range(math.lcm(STEPS_FOR_LARGE, STEPS_FOR_SMALL))
    for search, calls in (
        (finder.search, [(room,) for room in rooms]),
        (finder.search_part, [(room, step) for room in rooms for step in cycle]),
    ):
        began = time.process_time()
        false_faces = sum(len(search(*call)) for call in calls)
        took = 1e3 * (time.process_time() - began) / len(calls)
        print(
            f"{search.__name__}, {len(rooms)} rooms: {took:.2f} ms, {false_faces / len(calls):.3f} false faces a call"
        )


def main(data: str, model: str | None = None) -> None:
    cv2.setNumThreads(1)
    finder, train = Finder(load_finder(model)), Path(data) / "train"
    searches: dict[str, Search] = {
        "search": lambda image: finder.search(as_pixels(image)),
        "search_part, 14 steps": lambda image: [
            face for step in range(STEPS_FOR_SMALL) for face in finder.search_part(as_pixels(image), step)
        ],
    }
    for title, search in searches.items():
        print(title)
        rng = np.random.default_rng(0)
        for name, examples in labelled_sets(train, rng):
            errors = [placing_errors(search(example.image), example) for example in examples]
            middle, worst = np.percentile([error for error in errors if error], (50, 95), axis=0).round(1)
            print(f"  {name}: {rate([bool(error) for error in errors])}. Centre, size, roll: {middle}, 95th {worst}")
        report_fairface(search, train / "fairface", rng)
    report_rooms(finder, train / "rooms")


if __name__ == "__main__":
    main(*sys.argv[1:])
