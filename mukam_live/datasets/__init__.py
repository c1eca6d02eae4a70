"""Labelled photos and landmark schemes, read from users' files."""

from mukam_live.datasets.dataset import Dataset, LabelledPhoto, photo_id, read_dataset
from mukam_live.datasets.photos import find_photos, read_grey
from mukam_live.datasets.schemes import read_scheme

__all__ = ["Dataset", "LabelledPhoto", "find_photos", "photo_id", "read_dataset", "read_grey", "read_scheme"]
