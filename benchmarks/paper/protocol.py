"""The 24 points, the model that the experiments share, and the paper's error measure."""

from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from mukam_live.arrays import Array
from mukam_live.datasets import Dataset, LabelledPhoto, read_grey, read_scheme
from mukam_live.evaluation.normalisers import lengths
from mukam_live.features.crop import as_pixels
from mukam_live.finder import Finder
from mukam_live.model_file.finder import load_finder
from mukam_live.model_file.model import Model, save_model
from mukam_live.mukam.paper import PaperFitter
from mukam_live.mukam.paper.fitter import Sighting
from mukam_live.training.paper import train_paper
from mukam_live.training.placement import find_labelled_faces, learn_placement

IBUG24 = read_scheme(Path(__file__).with_name("ibug24.json"))
FROM_IBUG68 = [17, 19, 21, 22, 24, 26, 36, 37, 38, 39, 41, 42, 43, 44, 45, 46, 31, 30, 35, 48, 51, 54, 57, 8]


class Seen(NamedTuple):
    sightings: list[Sighting]
    truth: Array
    """(faces, 24, 2), on each face's canvas."""


def with_24_points(dataset: Dataset) -> Dataset:
    photos = tuple(LabelledPhoto(photo.path, photo.points[FROM_IBUG68]) for photo in dataset.photos)
    return replace(dataset, photos=photos, scheme=IBUG24)


def train_model(dataset: Dataset, path: Path) -> None:
    weights = train_paper(dataset)
    placement = learn_placement(weights.shape.mean, find_labelled_faces(dataset.photos))
    save_model(path, Model("paper", weights, dataset.scheme, placement, {"faces": len(dataset.photos)}))


def look_at(model: Model, dataset: Dataset) -> Seen:
    """Both stages' maps of every face that the finder finds. No face check drops the hard ones."""
    finder, fitter, sightings, truth = Finder(load_finder()), PaperFitter(model.weights), [], []
    for photo in dataset.photos:
        pixels, centre = as_pixels(read_grey(photo.path)), complex(*photo.points.mean(0))
        for face in [face for face in finder.search(pixels) if abs(face.centre - centre) < 0.4 * abs(face.turn)][:1]:
            sightings.append(fitter.look(pixels, model.start(face)))
            truth.append(sightings[-1].box.inside(photo.points))
    return Seen(sightings, np.array(truth))


def mean_errors(shapes: Array | list[Array], truth: Array) -> Array:
    """Eq. 24 for each face, in % of the distance between the eyes' centres."""
    return 100 * np.linalg.norm(shapes - truth, axis=2).mean(1) / lengths(truth, IBUG24, "pupils")
