"""Experiments through `Tracker.locate`, face finding included: LFPW, expressions, yaw and BioID (§6.6 to §6.8)."""

import time
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from benchmarks.paper.protocol import IBUG24, with_24_points
from benchmarks.yardstick import BIOID_17, as_complex, to_scheme
from mukam_live.arrays import Array, Image
from mukam_live.datasets import Dataset, LabelledPhoto, read_dataset, read_grey
from mukam_live.evaluation import evaluate
from mukam_live.results import Face
from mukam_live.scheme import IMM58
from mukam_live.signals.anatomy import anatomy_of
from mukam_live.signals.pose import fit_pose
from mukam_live.tracking import Tracker

IMM_PARTS = {
    "left eye": [13, 15, 17, 19],
    "left brow": [29, 31, 33],
    "right eye": [21, 23, 25, 27],
    "right brow": [34, 36, 38],
    "mouth": [39, 41, 43, 45],
}
"""The IMM points that have a counterpart among the 24."""
IMM_TYPES = {"neutral": "1", "smiling": "2"}


def timed_errors(model: Path, dataset: Dataset) -> tuple[Array, Array]:
    """Each face's error, NaN for a miss, and the processor seconds that each photo took."""
    tracker, seconds = Tracker(model), []

    def locate(image: Image) -> list[Face]:
        began = time.process_time()
        faces = tracker.locate(image)
        seconds.append(time.process_time() - began)
        return faces

    locate(read_grey(dataset.photos[0].path))
    return evaluate(locate, dataset, "pupils").errors, np.array(seconds[1:])


def errors_by_expression(model: Path, imm: Path) -> dict[str, dict[str, Array]]:
    """For each type of photo and face part, the errors of the found faces."""
    kinds = {photo: photo.path.stem[3] for photo in read_dataset([imm]).photos}
    photos = [photo for photo, kind in kinds.items() if kind in IMM_TYPES.values()]
    eyes = [list(IMM58.parts[eye]) for eye in ("right_eye", "left_eye")]
    errors = _foreign_errors(model, photos, list(range(IMM58.size)), eyes)
    return {
        name: {
            part: errors[[kinds[photo] == kind for photo in photos]][:, points].mean(1)
            for part, points in IMM_PARTS.items()
        }
        for name, kind in IMM_TYPES.items()
    }


def bioid_errors(model: Path, folder: Path) -> Array:
    """me17 of each face."""
    return _foreign_errors(model, read_dataset([folder]).photos, BIOID_17, [[0], [1]]).mean(1)


def errors_by_yaw(model: Path, dataset: Dataset) -> tuple[Array, Array]:
    """Each face's unsigned yaw, as its 68 labelled points show it, and its error."""
    anatomy = anatomy_of(dataset.scheme)
    yaws = [
        fit_pose(one.points, anatomy.solver, anatomy.head.pitch_parallax, 1e3, 0j, False)[0] for one in dataset.photos
    ]
    return np.abs(yaws), evaluate(Tracker(model).locate, with_24_points(dataset), "pupils").errors


def _foreign_errors(model: Path, photos: Sequence[LabelledPhoto], scored: list[int], eyes: list[list[int]]) -> Array:
    """(faces, scored) against labels of another scheme, mapped as the yardstick maps them. NaN for a miss."""
    tracker, labels = Tracker(model), as_complex([photo.points for photo in photos])
    axes = labels[:, eyes[1]].mean(1) - labels[:, eyes[0]].mean(1)
    fits = np.full((len(photos), IBUG24.size + 2), np.nan, complex)
    for i, photo in enumerate(photos):
        for face in tracker.locate(read_grey(photo.path)):
            points = as_complex(face.points)
            pupils = np.array([points[list(IBUG24.parts[eye])].mean() for eye in ("right_eye", "left_eye")])
            if abs(pupils.mean() - labels[i, eyes].mean()) < 0.5 * abs(axes[i]):
                fits[i] = [*points, *pupils]
    found, truth, errors = np.isfinite(fits[:, 0]), labels[:, scored], np.full((len(photos), len(scored)), np.nan)
    errors[found] = 100 * abs((to_scheme(fits[found], truth[found], axes[found]) - truth[found]) / axes[found, None])
    return errors
