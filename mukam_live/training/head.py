"""Derives a scheme's 3D head from 2D labels, by Tomasi and Kanade's factorisation.

python -m mukam_live.training.head FOLDER...
"""

import json
import sys
from pathlib import Path

import numpy as np

from mukam_live.arrays import Array
from mukam_live.datasets import read_dataset
from mukam_live.signals.anatomy import EYE_SPAN, Anatomy, Head, anatomy_of


def derive_head(shapes: Array, anatomy: Anatomy) -> Head:
    """From (faces, points, 2) at many angles, the mean head. It faces the camera as the average photo does."""
    scheme = anatomy.scheme
    shapes = np.concatenate([shapes, shapes[:, scheme.mirror] * (-1, 1)])
    # The jaw's outline slides over the cheek as a head turns, so it has no say in the cameras.
    inner = np.setdiff1d(np.arange(scheme.size), scheme.parts["jaw"])
    shapes = shapes - shapes[:, inner].mean(1, keepdims=True)
    views = (shapes / shapes[:, inner].std((1, 2), keepdims=True)).transpose(0, 2, 1)
    affine = np.linalg.svd(views[..., inner].reshape(-1, len(inner)), full_matrices=False)[0][:, :3].reshape(-1, 2, 3)
    cameras, scales = _nearest_rotations(affine @ _metric_upgrade(affine))
    front, _ = _nearest_rotations(cameras.mean(0))
    cameras = cameras @ np.vstack([front, np.cross(*front)]).T
    head = np.linalg.lstsq(cameras.reshape(-1, 3), (views / scales[:, None, None]).reshape(-1, scheme.size))[0].T

    left, right = head[list(anatomy.outer_corners)]
    head = (head - (left + right) / 2) * (EYE_SPAN / np.linalg.norm(left - right))
    # Flat pictures cannot tell a face from its hollow mask, but a nose points at the camera.
    head[:, 2] *= -np.sign(head[scheme.parts["nose"], 2].mean())
    yaws = np.degrees(np.arccos(np.linalg.norm(cameras[..., 0], axis=1).clip(max=1)))
    return Head(head, _pitch_parallax(shapes[(yaws > 12) & (yaws < 45)] @ (1, 1j), head, inner, anatomy))


def _pitch_parallax(shapes: Array, head: Array, inner: Array, anatomy: Anatomy) -> float:
    """In a turned face, pitch also shears the midline against the eyes, which gives it whatever the depths are.

    The pitch from parallax is compared with that. Both are noisy, so a third estimate, from other points, serves as
    the instrumental variable.
    """

    def axes(chosen: Array) -> Array:
        fitted = np.linalg.lstsq(np.column_stack([head, np.ones(len(head))])[chosen], shapes.T[chosen])[0][:3]
        return fitted * abs(fitted[0]) / fitted[0]

    (_, down, away), (a, b, c) = axes(np.setdiff1d(inner, anatomy.steady)), axes(inner)
    steady = (shapes @ anatomy.solver_for(head)).T
    _, steady_down, steady_away, _ = steady / steady[0]
    tangents = [-away.imag / down.imag, -steady_away.imag / steady_down.imag, b.real / c.real]
    _, by_parallax, by_shear = np.cov(tangents, aweights=c.real**2 / (a.real**2 + c.real**2))[0]
    return float(by_parallax / by_shear)


def _metric_upgrade(cameras: Array) -> Array:
    """The 3×3 matrix that best makes each camera's two rows equally long and square to each other."""
    across, down = cameras[:, 0], cameras[:, 1]
    i, j = np.triu_indices(3)

    def products(a: Array, b: Array) -> Array:
        return (a[:, i] * b[:, j] + a[:, j] * b[:, i]) / (1 + (i == j))

    conditions = np.vstack([products(across, across) - products(down, down), 2 * products(across, down)])
    entries = np.linalg.svd(conditions, full_matrices=False)[2][-1]
    gram = np.empty((3, 3))
    gram[i, j] = gram[j, i] = entries * np.sign(entries[0])
    return np.linalg.cholesky(gram)


def _nearest_rotations(cameras: Array) -> tuple[Array, Array]:
    """The top two rows of a rotation for each 2×3 camera, and its scale."""
    before, stretches, after = np.linalg.svd(cameras, full_matrices=False)
    return before @ after, stretches.mean(-1)


if __name__ == "__main__":
    dataset = read_dataset([Path(folder) for folder in sys.argv[1:]])
    known = anatomy_of(dataset.scheme) or sys.exit(f"signals/anatomy.py does not know {dataset.scheme.name}")
    derived = derive_head(np.array([photo.points for photo in dataset.photos]), known)
    rows = ",\n".join(json.dumps(point) for point in (derived.points.round(1) + 0.0).tolist())
    fields = f'"faces": {len(dataset.photos)}, "pitch_parallax": {derived.pitch_parallax:.3f}'
    known.head_file.write_text(f'{{{fields}, "points": [\n{rows}\n]}}\n')
