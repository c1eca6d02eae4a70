"""The views of `--demo`. They use only what `mukam_live` exports, so each is also an example."""

from mukam_live.demos.mask import Mask
from mukam_live.demos.pointer import Pointer
from mukam_live.demos.puppet import Puppet

__all__ = ["Mask", "Pointer", "Puppet"]
