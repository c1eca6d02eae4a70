import numpy as np
import pytest

from mukam_live.finder.network import OUTPUTS, run_network
from mukam_live.training.finder.convolution import LayerPlan, Learner

PLANS = LayerPlan(4, 2, 16), LayerPlan(3, 2, 32), LayerPlan(3, 1, 16)


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def test_the_shipped_network_gives_each_window_what_training_gave_it(rng):
    learner, patch = Learner(PLANS, 12.0, rng), rng.standard_normal((24, 32, 1), np.float32)
    network = learner.network()
    windows = np.array([patch[y : y + 16, x : x + 16] for y in range(0, 9, 4) for x in range(0, 17, 4)])
    assert (network.side, network.stride) == (16, 4)
    expected = learner.forward(windows).reshape(3, 5, OUTPUTS)
    np.testing.assert_allclose(run_network(network, patch)[:, :, :OUTPUTS], expected, atol=1e-5)


def test_the_first_layer_steps_against_the_numerical_gradient(rng):
    learner, patch = Learner(PLANS, 12.0, rng), rng.standard_normal((16, 16, 1), np.float32)
    before = learner.network()
    first, slopes = before.layers[0], []
    for nudge in 1e-3 * np.eye(256, dtype=np.float32).reshape(256, *first.weights.shape):
        weights = first.weights + nudge
        weights.flags.writeable = False
        nudged = before._replace(layers=(first._replace(weights=weights), *before.layers[1:]))
        slopes.append((run_network(nudged, patch) - run_network(before, patch)).sum())
    learner.learn(np.ones_like(learner.forward(patch[None])), 1e-3, 0)
    moves = (learner.network().layers[0].weights - first.weights).ravel()
    assert np.mean(np.sign(moves) == -np.sign(slopes)) > 0.97
