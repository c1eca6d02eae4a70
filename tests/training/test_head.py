import numpy as np
import pytest

from mukam_live.scheme import IBUG68
from mukam_live.signals import anatomy_of
from mukam_live.training.head import derive_head
from tests.acting import HEAD, rotation


def test_a_known_head_is_recovered_from_noisy_flat_labels():
    rng = np.random.default_rng(0)
    views = [HEAD.points @ rotation(*rng.normal(0, (18, 8, 6)))[:2].T for _ in range(600)]
    shapes = (views + rng.normal(0, 0.4, (600, 68, 2))) * rng.uniform(0.5, 3, (600, 1, 1)) + rng.normal(
        0, 99, (600, 1, 2)
    )
    head = derive_head(shapes, anatomy_of(IBUG68))
    assert head.points == pytest.approx(HEAD.points, abs=2)
    assert head.pitch_parallax == pytest.approx(1, abs=0.05)
