"""All that an ASM learns."""

from typing import NamedTuple

from mukam_live.asm.components import Components
from mukam_live.asm.confidence import Calibration
from mukam_live.asm.search import Profiles
from mukam_live.shape.pdm import ShapeModel


class AsmWeights(NamedTuple):
    shape: ShapeModel
    profiles: Profiles
    components: Components
    calibration: Calibration

    def check(self) -> None:
        size = len(self.shape.mean)
        if len(self.profiles.normals) != size:
            raise ValueError("the profiles are not those of the shape model's landmarks")
        for detector in self.components.detectors:
            if detector.members.min() < 0 or detector.members.max() >= size:
                raise ValueError(f"the component {detector.name} has a landmark that the shape model lacks")
