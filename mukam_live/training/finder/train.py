"""Trains the proposer and the judge side by side, so that each meets the mistakes that it will meet in use."""

from collections import deque
from collections.abc import Sequence

import numpy as np
from numpy.random import Generator
from tqdm import trange

from mukam_live.arrays import Array, Image, Points
from mukam_live.datasets import LabelledPhoto, read_grey
from mukam_live.errors import DataError
from mukam_live.finder import FinderWeights
from mukam_live.finder.network import Network
from mukam_live.finder.stages import examine, propose, scan
from mukam_live.finder.tiles import SIZE_STEP, plan_tiles, window_centre
from mukam_live.shape.pdm import learn_shape_model, normalise
from mukam_live.training.finder.convolution import LayerPlan, Learner
from mukam_live.training.finder.lessons import Pupil
from mukam_live.training.finder.scenes import Scene, SceneMaker, cut_head
from mukam_live.training.network import learning_rate

_PROPOSER = (LayerPlan(4, 2, 16), LayerPlan(3, 2, 32), LayerPlan(3, 1, 32)), 12.0
_JUDGE = (LayerPlan(4, 2, 16), LayerPlan(3, 2, 32), LayerPlan(3, 2, 64), LayerPlan(3, 1, 96)), 21.0
_PROFILE = 0.2
"""A shape this far from the mean, in face widths, is in full profile, and its labels say little of its size."""


def mean_shape(photos: Sequence[LabelledPhoto]) -> Points:
    """One unit wide, with its centroid on the origin."""
    mean = learn_shape_model(np.array([photo.points for photo in photos]), 1.0, 1).mean
    return (mean - mean.mean(0)) / np.ptp(mean[:, 0])


def without_profiles(photos: Sequence[LabelledPhoto], mean: Points) -> list[LabelledPhoto]:
    return [photo for photo in photos if np.hypot(*(normalise(mean, photo.points) - mean).T).mean() < _PROFILE]


def train_finder(
    photos: Sequence[LabelledPhoto], mean: Points, rooms: Sequence[Image], steps: int, seed: int
) -> FinderWeights:
    if not photos or not rooms:
        raise DataError("the finder needs labelled faces that are not in profile, and photos with nobody in them")
    rng = np.random.default_rng(seed)
    maker = SceneMaker([cut_head(read_grey(photo.path), photo.points, mean) for photo in photos], mean, rooms, rng)
    proposer, judge = Pupil(Learner(*_PROPOSER, rng), rng), Pupil(Learner(*_JUDGE, rng), rng)
    faces = deque((maker.face() for _ in range(min(steps, 1000))), maxlen=6000)
    losses = np.full(2, np.log(2))
    for step in (progress := trange(steps, desc="Training the finder", unit="step", mininterval=1)):
        if step % 25 == 0:
            weights = FinderWeights(proposer.learner.network(), judge.learner.network())
            progress.set_postfix(proposer=f"{losses[0]:.3f}", judge=f"{losses[1]:.3f}", refresh=False)
        faces.extend(maker.face() for _ in range(3))
        _collect_decoys(maker.clutter(), weights, proposer, judge, rng)
        rate = learning_rate(1, step / steps)
        scenes = [faces[index] for index in rng.integers(len(faces), size=96)]
        latest = (
            proposer.study(scenes, *_grid_errors(scenes, weights.proposer, rng), 4e-3 * rate),
            judge.study(scenes[:56], *_proposal_errors(56, rng), 2e-3 * rate),
        )
        losses += 0.01 * (latest - losses)
    return FinderWeights(proposer.learner.network(), judge.learner.network())


def _grid_errors(scenes: list[Scene], proposer: Network, rng: Generator) -> tuple[Array, Array]:
    """How a face lies in the nearest upright window of a tile, with a little to spare."""
    x, y, size = rng.uniform(-0.55, 0.55, (3, len(scenes)))
    rolls = np.angle([scene.turn for scene in scenes])
    return (x + 1j * y) * (proposer.stride / proposer.face_width), size * np.log(SIZE_STEP) + 1j * rolls


def _proposal_errors(count: int, rng: Generator) -> tuple[Array, Array]:
    """From a poor proposal down to the judge's own last answer."""
    x, y, size, roll = rng.normal(0, (0.1, 0.1, 0.18, 0.25), (count, 4)).T * rng.uniform(0.25, 1.1, count)
    return x + 1j * y, size + 1j * roll


def _collect_decoys(scene: Scene, weights: FinderWeights, proposer: Pupil, judge: Pupil, rng: Generator) -> None:
    pixels, proposals = scene.pixels, []
    proposer_side, judge_side = weights.proposer.side, weights.judge.side
    for tile in plan_tiles(pixels.shape[0], pixels.shape[1], weights.proposer.stride / weights.proposer.face_width):
        outputs = scan(weights.proposer, proposer_side, pixels, tile)
        scores = outputs[:, :, 0].ravel()
        best = np.argsort(-scores - rng.gumbel(size=scores.size))[: 1 + scores.size // 24]
        for index in best.tolist():
            centre = window_centre(tile, *divmod(index, tile.columns))
            if _is_empty(scene, centre, tile.face_width):
                proposer.remember_decoy(pixels, centre, complex(tile.face_width), scores[index])
        proposals += propose(outputs, tile, float(scores[best].min()) - 1e-3)
    for centre, turn, _ in sorted(proposals, key=lambda proposal: -proposal.score)[:10]:
        for _ in range(3):
            if not _is_empty(scene, centre, abs(turn)):
                break
            moved = examine(weights.judge, judge_side, pixels, centre, turn, False)
            if moved.score > -5 or rng.random() < 0.2:
                judge.remember_decoy(pixels, centre, turn, moved.score)
            if moved.score < -3:
                break
            centre, turn, _ = moved


def _is_empty(scene: Scene, centre: complex, width: float) -> bool:
    """Beside a labelled face there may be others, so only small windows on it or below it are sure to hold none."""
    if not scene.turn:
        return True
    place = (centre - scene.centre) / scene.turn
    return width < 0.5 * abs(scene.turn) and abs(place.real) < 0.65 and place.imag > -0.9
