"""A landmark model's file: its method's weights, its scheme, and where its mean shape lies in a finder's box."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from mukam_live.arrays import Points
from mukam_live.asm import AsmFitter, AsmWeights
from mukam_live.errors import DataError, InputError, ModelError
from mukam_live.finder import Detection
from mukam_live.fitter import Fitter
from mukam_live.model_file.archive import read_archive, shipped, write_archive
from mukam_live.mukam.fitter import MukamFitter, MukamWeights
from mukam_live.mukam.paper import PaperFitter, PaperWeights
from mukam_live.scheme import Scheme
from mukam_live.shape.similarity import transform

SHIPPED = "ibug68.npz"

FITTERS: dict[str, tuple[type, Callable[[Any], Fitter]]] = {
    "mukam": (MukamWeights, MukamFitter),
    "paper": (PaperWeights, PaperFitter),
    "asm": (AsmWeights, AsmFitter),
}
"""For each kind of model, the type of its weights (which have a `shape`), and its fitter."""


class Placement(NamedTuple):
    """The similarity from the mean shape to a face whose detection has centre 0 and turn 1."""

    turn: complex
    shift: complex


@dataclass(frozen=True, eq=False)
class Model:
    """Immutable, so trackers and threads may share it."""

    kind: str
    weights: Any
    scheme: Scheme
    placement: Placement
    card: Mapping[str, Any]
    """How it was trained, and on what."""
    sha256: str = ""
    """Of the file that it was read from."""

    @cached_property
    def unit_mean(self) -> Points:
        """The mean shape, centred and one unit in size."""
        mean = self.weights.shape.mean
        return (mean - mean.mean(0)) / np.ptp(mean, axis=0).max()

    def fitter(self) -> Fitter:
        return FITTERS[self.kind][1](self.weights)

    def start(self, face: Detection) -> Points:
        turn, shift = self.placement
        return transform(self.weights.shape.mean.copy(), face.turn * turn, face.centre + face.turn * shift)


def save_model(path: str | Path, model: Model) -> None:
    placement = [[part.real, part.imag] for part in model.placement]
    metadata = {"scheme": model.scheme.to_dict(), "placement": placement, "card": model.card}
    write_archive(path, model.kind, model.weights, metadata)


def load_model(path: str | Path | None = None) -> Model:
    """The shipped model, or the one at `path`."""
    if not isinstance(path, str | PathLike | None):
        raise InputError(f"model must be the path of a model file, not {type(path).__name__}")
    archive = read_archive(shipped(SHIPPED) if path is None else path)
    if archive.kind not in FITTERS:
        raise ModelError(f"{archive.path} is a {archive.kind} model, not a landmark model that this version knows")
    weights: Any = archive.unpack(FITTERS[archive.kind][0])
    try:
        scheme, card = Scheme.from_dict(archive.metadata["scheme"]), dict(archive.metadata["card"])
        placement = Placement(*(complex(*part) for part in archive.metadata["placement"]))
        if scheme.size != len(weights.shape.mean) or not placement.turn or not np.isfinite(placement).all():
            raise ValueError("its scheme or placement does not fit its weights")
    except (DataError, KeyError, TypeError, ValueError) as error:
        raise ModelError(f"the model {archive.path} is damaged: {error}") from error
    return Model(archive.kind, weights, scheme, placement, card, archive.sha256)
