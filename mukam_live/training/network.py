"""Dense layers that learn by back-propagation and AdamW, and ship as `features.dense.Dense`."""

import numpy as np
from numpy.random import Generator

from mukam_live.arrays import Floats
from mukam_live.compiled import kernel
from mukam_live.features.dense import Dense, quantise


class Layer:
    """Maps (groups, rows, inputs) to (groups, rows, outputs), with its own weights for each group."""

    def __init__(self, groups: int, inputs: int, outputs: int, rng: Generator, *, relu: bool, gain: float = 1) -> None:
        self.weights = rng.standard_normal((groups, inputs, outputs), np.float32) * np.float32(gain / inputs**0.5)
        self.biases = np.zeros((groups, 1, outputs), np.float32)
        self._relu = relu
        self._moments = [np.zeros((2, values.size), np.float32) for values in (self.weights, self.biases)]
        self._steps = 0

    def forward(self, inputs: Floats) -> Floats:
        self._inputs, self._outputs = inputs, inputs @ self.weights
        self._outputs += self.biases
        return np.maximum(self._outputs, 0, out=self._outputs) if self._relu else self._outputs

    def backward(self, gradient: Floats) -> None:
        """Take the loss's gradient by the last outputs."""
        self._gradient = gradient * (self._outputs > 0) if self._relu else gradient

    def input_gradient(self) -> Floats:
        """The loss's gradient by the last inputs. Call it between `backward` and `step`."""
        return self._gradient @ self.weights.transpose(0, 2, 1)

    def step(self, rate: float, decay: float = 0) -> None:
        self._steps += 1
        unbiased = rate * (1 - _SLOW**self._steps) ** 0.5 / (1 - _FAST**self._steps)
        by_weights = self._inputs.transpose(0, 2, 1) @ self._gradient
        by_biases = np.ones(self._gradient.shape[1], np.float32) @ self._gradient
        _adam(self.weights.reshape(-1), by_weights.reshape(-1), self._moments[0], unbiased, 1.0 - rate * decay)
        _adam(self.biases.reshape(-1), by_biases.reshape(-1), self._moments[1], unbiased, 1.0)

    def quantised(self) -> Dense:
        return quantise(self.weights, self.biases[:, 0])


class Dropout:
    """Masks that drop a `share` of units. Each is a window into one long draw, since drawing is slow."""

    def __init__(self, share: float, rng: Generator) -> None:
        self._share, self._rng, self._draw = share, rng, np.empty(0, np.float32)

    def mask(self, shape: tuple[int, ...]) -> Floats:
        size = int(np.prod(shape))
        if len(self._draw) < 2 * size:
            self._draw = (self._rng.random(2 * size) >= self._share).astype(np.float32) / np.float32(1 - self._share)
        first = self._rng.integers(size)
        return self._draw[first : first + size].reshape(shape)


def learning_rate(peak: float, progress: float) -> float:
    """A short warm-up, then a straight fall to zero as `progress` goes from 0 to 1."""
    return peak * min(progress / 0.03 + 0.01, 1 - progress)


_FAST, _SLOW = 0.9, 0.99


@kernel
def _adam(values: Floats, gradient: Floats, moments: Floats, rate: float, keep: float) -> None:
    tiny = np.float32(1e-18)  # Keeps the moments of dead units out of the slow denormal range.
    for i in range(len(values)):
        moments[0, i] += np.float32(1 - _FAST) * (gradient[i] + tiny - moments[0, i])
        moments[1, i] += np.float32(1 - _SLOW) * (gradient[i] * gradient[i] + tiny - moments[1, i])
        change = moments[0, i] / (np.sqrt(moments[1, i]) + np.float32(1e-8))
        values[i] = np.float32(keep) * values[i] - np.float32(rate) * change
