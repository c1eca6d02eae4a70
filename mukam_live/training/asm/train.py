"""From labelled photos to an ASM's weights."""

from collections.abc import Sequence

import numpy as np
from numpy.random import Generator
from tqdm import tqdm

from mukam_live.arrays import Points
from mukam_live.asm import AsmWeights
from mukam_live.asm.fitter import COLD_TAPS, WARM_TAPS
from mukam_live.asm.pyramid import FACE
from mukam_live.asm.search import Profiles
from mukam_live.datasets import Dataset, LabelledPhoto, read_grey
from mukam_live.errors import DataError, InputError
from mukam_live.shape.pdm import learn_shape_model
from mukam_live.shape.similarity import align, transform
from mukam_live.training.asm.components import FEATURES, learn_components
from mukam_live.training.asm.confidence import calibrate, learn_template, run_trials
from mukam_live.training.asm.profiles import contour_normals, gather_moments, learn_forms
from mukam_live.training.asm.views import View, view_of
from mukam_live.training.placement import find_labelled_faces
from mukam_live.training.samples import Portrait, Sample, SampleMaker, cut_portrait
from mukam_live.training.workers import each

FEWEST_PHOTOS = 4
MOST_MODES = 44
SAMPLES = 2400
FEWEST_SAMPLES = 100
COMPONENT_VIEWS = 500


def train_asm(dataset: Dataset, seed: int = 0, feature: str = "lbp", effort: float = 1) -> AsmWeights:
    """`feature` is what the component detectors see. `effort` scales the number of varied copies of the faces.

    The copies are what makes 40 photos enough: their warps add modes to the shape model, and their lighting, blur and
    noise widen the profiles' covariances.
    """
    if feature not in FEATURES:
        raise InputError(f"there is no feature {feature!r}; choose from {', '.join(FEATURES)}")
    if len(dataset.photos) < FEWEST_PHOTOS:
        raise DataError(f"training needs at least {FEWEST_PHOTOS} labelled faces, and found {len(dataset.photos)}")
    rng, count = np.random.default_rng(seed), max(round(effort * SAMPLES), FEWEST_SAMPLES, len(dataset.photos))
    mean = sized_mean(dataset.photos)
    made = make_samples(dataset, mean, count, rng)
    shape = learn_shape_model(np.array([sample.points for sample in made]), np.ptp(mean, axis=0).max(), MOST_MODES)
    normals = contour_normals(shape.mean, dataset.scheme)

    # Photos are sorted by path, so those of one person mostly fall in the same half.
    halves = made[: count // 2], made[count // 2 :]
    moments, templates = [], []
    for half in halves:
        views = (view_of(sample, shape.mean, 0.03, WARM_TAPS, rng) for sample in _progress(half, "Learning profiles"))
        moments.append(gather_moments(views, normals, rng))
        templates.append(learn_template([view_of(one, shape.mean, 0.03, WARM_TAPS, rng) for one in _spread(half, 400)]))
    trials = []
    for half, others, template in zip(halves, moments[::-1], templates[::-1], strict=True):
        unseen = Profiles(normals, learn_forms(others))
        for sample in _progress(_spread(half, SAMPLES // 4), "Calibrating"):
            trials += run_trials(shape, unseen, template, sample, rng)
    calibration = calibrate(trials, np.mean(templates, 0))

    rough = rough_views(made, shape.mean, rng)
    with tqdm(desc="Learning components", total=len(rough), leave=False, disable=None) as bar:
        components = learn_components(rough, dataset.scheme, feature, rng, bar.update)
    return AsmWeights(shape, Profiles(normals, learn_forms(np.sum(moments, 0))), components, calibration)


def sized_mean(photos: Sequence[LabelledPhoto]) -> Points:
    """The mean shape on a face that is `FACE` wide. A scheme may cover only a part, so the finder measures."""
    mean = learn_shape_model(np.array([photo.points for photo in photos]), FACE, 0).mean
    shares = [FACE * abs(align(mean, points)[0] / face.turn) for points, face in find_labelled_faces(photos)]
    return mean * min(1.0, float(np.median(shares)))


def make_samples(dataset: Dataset, mean: Points, count: int, rng: Generator) -> list[Sample]:
    """In the order of their photos."""
    corners = np.array([[-FACE / 2] * 2, [FACE / 2] * 2])  # They keep the whole face in the portrait.

    def cut(number: int, _: Generator) -> Portrait:
        photo = dataset.photos[number]
        framed = np.vstack([photo.points, transform(corners, *align(mean, photo.points))])
        grey, points = cut_portrait(read_grey(photo.path), framed, np.vstack([mean, corners]))
        return Portrait(grey, points[: len(mean)])

    portraits = list(each("Reading photos", cut, len(dataset.photos), rng))
    maker = SampleMaker(portraits, dataset.scheme, [portrait.grey for portrait in portraits])
    return list(each("Varying them", lambda number, own: maker.make(number * len(portraits) // count, own), count, rng))


def rough_views(samples: Sequence[Sample], mean: Points, rng: Generator) -> list[View]:
    """Faces as the component detectors meet them: through the finder's box."""
    return [view_of(sample, mean, 0.06, COLD_TAPS, rng) for sample in _spread(samples, COMPONENT_VIEWS)]


def _spread(samples: Sequence[Sample], most: int) -> Sequence[Sample]:
    return samples[:: -(-len(samples) // most)]


def _progress(items: Sequence, what: str) -> tqdm:
    return tqdm(items, what, leave=False, disable=None)
