"""Experiments on the stages: features, kernels, decision maps, betas, the fit and its candidates (§6.4, §6.5)."""

from collections.abc import Iterator

import numpy as np

from benchmarks.paper.features import FEATURES
from benchmarks.paper.kernels import KERNELS
from benchmarks.paper.protocol import IBUG24, Seen, mean_errors
from mukam_live.arrays import Array, Image, Points
from mukam_live.datasets import Dataset
from mukam_live.features.crop import as_pixels
from mukam_live.mukam.paper import PaperWeights
from mukam_live.mukam.paper.alignment import align_model, best_places, initial_parameters
from mukam_live.mukam.paper.box import cut_face, on_canvas, sift
from mukam_live.mukam.paper.stages import SecondStage
from mukam_live.shape.pdm import to_points
from mukam_live.training.paper.faces import box_faces
from mukam_live.training.paper.second_stage import describe_examples, learn_machines, select_candidates

PAIRINGS = {"grey levels": "RBF", "Gabor": "RBF", "LGBP": "intersection", "SIFT": "intersection"}
"""The kernel that §6.4.1 gives each feature. SIFT is then tried with all."""
FACES, EXAMPLES = 1000, 1500
"""Half of what the preset learns from, since eight sets of machines are trained."""
RIGHT_EYE_OUTER_CORNER = 6


def compare_machines(weights: PaperWeights, training: Dataset, seen: Seen) -> dict[tuple[str, str], Array]:
    """Each face's error at S2's maxima, by feature and kernel. All learn from, and judge, the same candidates."""
    rng = np.random.default_rng(0)
    faces = box_faces(training.photos, IBUG24, weights.shape.mean, FACES, rng)
    places, errors = select_candidates(faces, weights.s1, rng).places, {}
    for feature, describe in FEATURES.items():
        examples, stages = describe_examples(faces, places, describe, rng), {}
        for name in KERNELS if feature == "SIFT" else [PAIRINGS[feature]]:
            machines, platt = zip(
                *learn_machines(examples, EXAMPLES, np.random.default_rng(1), KERNELS[name]), strict=True
            )
            stages[name] = SecondStage(machines, np.array(platt, np.float32))
        del examples
        maxima: dict[str, list[Points]] = {name: [] for name in stages}
        for box, (_, candidates, counts), _, _ in seen.sightings:
            descriptors = describe(box.grey, candidates)
            for name, stage in stages.items():
                maxima[name].append(best_places(candidates, stage.decide(descriptors, counts, KERNELS[name])))
        errors |= {(feature, name): mean_errors(shapes, seen.truth) for name, shapes in maxima.items()}
    return errors


def decision_maps(weights: PaperWeights, image: Image, start: Points) -> Iterator[tuple[str, Array]]:
    """An eye corner's ROI with a border, then each kernel's share of S2's decision at its every pixel, then the sum."""
    grey, machine = (
        cut_face(as_pixels(image), weights.shape.mean, start).grey,
        weights.s2.machines[RIGHT_EYE_OUTER_CORNER],
    )
    (left, top), (right, bottom) = weights.s1.rois[RIGHT_EYE_OUTER_CORNER] + [[-10], [10]]
    places = np.stack(np.meshgrid(np.arange(left, right), np.arange(top, bottom)), -1)
    descriptors = sift(grey, places.reshape(1, -1, 2))[:, 0]
    yield "picture", on_canvas(grey)[top:bottom, left:right]
    for scale, alone in enumerate(np.diag(machine.betas)):
        share = machine._replace(betas=alone, bias=0).decide(descriptors)
        yield f"k{scale + 1}, {16 << scale} px, β {alone[scale]:.2f}", share.reshape(places.shape[:2])
    yield "S2's decision", machine.decide(descriptors).reshape(places.shape[:2])


def betas_by_part(betas: Array) -> dict[str, Array]:
    groups: dict[str, list[int]] = {}
    for part, points in IBUG24.parts.items():
        groups.setdefault(part.removeprefix("right_").removeprefix("left_"), []).extend(points)
    return {f"{part} ({len(points)})": betas[points].mean(0) for part, points in groups.items()}


def errors_by_step(weights: PaperWeights, seen: Seen) -> dict[str, Array]:
    maxima = [best_places(one.candidates.places, one.likelihoods) for one in seen.sightings]
    shapes = {
        "S1's maxima": [one.candidates.places[:, 0] for one in seen.sightings],
        "S2's maxima": maxima,
        "initial shape": [to_points(weights.shape, initial_parameters(weights.shape, points)) for points in maxima],
    }
    errors = {step: mean_errors(points, seen.truth) for step, points in shapes.items()}
    return errors | {"full fit": errors_keeping(None, weights, seen)}


def errors_keeping(count: int | None, weights: PaperWeights, seen: Seen) -> Array:
    """Of the fit to each landmark's `count` likeliest candidates."""
    shapes = []
    for _, candidates, likelihoods, _ in seen.sightings:
        kept = np.arange(len(likelihoods))[:, None], np.argsort(-likelihoods)[:, :count]
        shapes.append(to_points(weights.shape, align_model(weights.shape, candidates.places[kept], likelihoods[kept])))
    return mean_errors(shapes, seen.truth)
