"""Turns the finder's detections into fitted faces. The fit's own confidence is the search's last stage."""

import math
from collections.abc import Iterable

from mukam_live.arrays import Pixels
from mukam_live.finder import Detection
from mukam_live.fitter import Fit, Fitter
from mukam_live.model_file.model import Model
from mukam_live.tracking.place import Place, is_plausible
from mukam_live.tracking.track import HELD

FINDER_SAY, CONVINCING = 0.8, 2.0
"""The finder and the fit are fooled by different things, so a new face needs this sum of their log odds."""


def confirm(
    model: Model, fitter: Fitter, pixels: Pixels, detections: Iterable[Detection], known: list[Place]
) -> list[Fit]:
    """Each face that is not at a `known` place once, largest first."""
    convincing = []
    for detection in detections:
        if not any(place.overlaps(detection.centre, abs(detection.turn)) for place in known):
            fit = fitter.fit(pixels, model.start(detection))
            evidence = math.log((fit.confidence + 1e-4) / (1 - fit.confidence + 1e-4)) + FINDER_SAY * detection.score
            if fit.confidence >= HELD and evidence >= CONVINCING:
                convincing.append((evidence, fit))
    taken, kept = list(known), []
    for _, fit in sorted(convincing, key=lambda pair: -pair[0]):
        place = Place(model.unit_mean, fit.points)
        if is_plausible(place, pixels) and place.is_apart(taken):
            taken.append(place)
            kept.append((place.size, fit))
    return [fit for _, fit in sorted(kept, key=lambda pair: -pair[0])]
