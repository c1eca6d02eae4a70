"""Small convolutional networks, without padding, on (rows, columns, channels)."""

from typing import Annotated, NamedTuple

import numpy as np

from mukam_live import simd
from mukam_live.arrays import Floats
from mukam_live.compiled import kernel

OUTPUTS = 5
"""For each window: a score, then the face's offset (x, y) and the logarithm of its turn, relative to the window."""


class Convolution(NamedTuple):
    weights: Annotated[Floats, "blocks side side inputs 16"]
    biases: Annotated[Floats, "blocks 16"]
    stride: int


class Network(NamedTuple):
    layers: tuple[Convolution, ...]
    """Each but the last is followed by a ReLU."""
    face_width: float
    """Of the face that a window expects, in the network's own pixels."""

    def check(self) -> None:
        channels = 1
        for layer in self.layers:
            if layer.weights.shape[3] != channels or not 1 <= layer.stride <= layer.weights.shape[1]:
                raise ValueError("the network's layers do not fit each other")
            channels = layer.biases.size
        if channels != simd.LANES or not simd.LANES <= self.side <= 128 or not 4 <= self.face_width <= self.side:
            raise ValueError("the network's window or output has the wrong size")

    @property
    def side(self) -> int:
        """Of one window, in the network's own pixels."""
        side = 1
        for layer in reversed(self.layers):
            side = (side - 1) * layer.stride + layer.weights.shape[1]
        return side

    @property
    def stride(self) -> int:
        """Between neighbouring windows."""
        return int(np.prod([layer.stride for layer in self.layers]))


@kernel
def run_network(network: Network, patch: Floats) -> Floats:
    """The outputs of each window of a (rows, columns, 1) patch."""
    values = patch
    for index in range(len(network.layers)):
        values = _convolve(network.layers[index], values, 0.0 if index + 1 < len(network.layers) else -np.inf)
    return values


@kernel
def _convolve(layer: Convolution, inputs: Floats, least: float) -> Floats:
    weights, stride = layer.weights, layer.stride
    blocks, side, _, channels, _ = weights.shape
    rows, columns = (inputs.shape[0] - side) // stride + 1, (inputs.shape[1] - side) // stride + 1
    outputs = np.empty((rows, columns, blocks * simd.LANES), np.float32)
    line, span, last, floor = inputs.shape[1] * channels, side * channels, rows * columns - 1, simd.splat(least)
    starts = np.empty(last + 1, np.intp)
    for y in range(rows):
        for x in range(columns):
            starts[y * columns + x] = (y * line + x * channels) * stride
    for block in range(blocks):
        # Four places share each weight.
        for first in range(0, last + 1, 4):
            second, third, fourth = min(first + 1, last), min(first + 2, last), min(first + 3, last)
            at_a, at_b, at_c, at_d = starts[first], starts[second], starts[third], starts[fourth]
            a = b = c = d = simd.load(layer.biases, block * simd.LANES)
            at = block * side * span * simd.LANES
            for y in range(side):
                for i in range(y * line, y * line + span):
                    weight = simd.load(weights, at)
                    a += weight * simd.load_one(inputs, at_a + i)
                    b += weight * simd.load_one(inputs, at_b + i)
                    c += weight * simd.load_one(inputs, at_c + i)
                    d += weight * simd.load_one(inputs, at_d + i)
                    at += simd.LANES
            simd.store(outputs, (first * blocks + block) * simd.LANES, simd.maximum(a, floor))
            simd.store(outputs, (second * blocks + block) * simd.LANES, simd.maximum(b, floor))
            simd.store(outputs, (third * blocks + block) * simd.LANES, simd.maximum(c, floor))
            simd.store(outputs, (fourth * blocks + block) * simd.LANES, simd.maximum(d, floor))
    return outputs
