"""Convolutional networks that learn: a convolution is a dense layer over unfolded windows."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from mukam_live import simd
from mukam_live.arrays import Floats
from mukam_live.compiled import kernel
from mukam_live.finder.network import OUTPUTS, Convolution, Network
from mukam_live.training.network import Layer


class LayerPlan(NamedTuple):
    side: int
    stride: int
    channels: int


class Learner:
    """Maps (batch, side, side, 1) patches, one window each, to (batch, OUTPUTS)."""

    def __init__(self, hidden: Sequence[LayerPlan], face_width: float, rng: Generator) -> None:
        self._plans, self._face_width = [*hidden, LayerPlan(1, 1, OUTPUTS)], face_width
        self._layers, channels = [], 1
        for plan in hidden:
            self._layers.append(Layer(1, plan.side**2 * channels, plan.channels, rng, relu=True, gain=1.2))
            channels = plan.channels
        self._layers.append(Layer(1, channels, OUTPUTS, rng, relu=False, gain=0.1))

    def forward(self, values: Floats) -> Floats:
        self._shapes = []
        for plan, layer in zip(self._plans, self._layers, strict=True):
            self._shapes.append(values.shape)
            windows = _unfold(values, plan.side, plan.stride)
            values = layer.forward(windows.reshape(1, -1, windows.shape[3])).reshape(*windows.shape[:3], -1)
        return values[:, 0, 0]

    def learn(self, gradient: Floats, rate: float, decay: float) -> None:
        """Take one step down the loss's gradient by the last outputs."""
        for plan, layer, shape in reversed(list(zip(self._plans, self._layers, self._shapes, strict=True))):
            layer.backward(gradient.reshape(1, -1, plan.channels))
            if layer is not self._layers[0]:
                gradient = _fold(layer.input_gradient(), shape, plan.side, plan.stride)
            layer.step(rate, decay)

    def network(self) -> Network:
        layers = []
        for plan, layer in zip(self._plans, self._layers, strict=True):
            spare = ((0, 0), (0, -plan.channels % simd.LANES))
            biases = np.pad(layer.biases[0], spare).reshape(-1, simd.LANES)
            weights = np.pad(layer.weights[0], spare).reshape(plan.side, plan.side, -1, *biases.shape)
            weights = np.ascontiguousarray(np.moveaxis(weights, 3, 0))
            weights.flags.writeable = biases.flags.writeable = False  # As when loaded, so kernels compile once.
            layers.append(Convolution(weights, biases, plan.stride))
        return Network(tuple(layers), self._face_width)


@kernel
def _unfold(values: Floats, side: int, stride: int) -> Floats:
    batch, size, _, channels = values.shape
    places, span = (size - side) // stride + 1, side * channels
    windows = np.empty((batch, places, places, side * span), np.float32)
    source, target = values.reshape(-1), windows.reshape(-1)
    for run, start in enumerate(_runs(batch, size, channels, side, stride)):
        if span % simd.LANES:
            for i in range(span):
                target[np.uint64(run * span + i)] = source[np.uint64(start + i)]
        else:
            for i in range(0, span, simd.LANES):
                simd.store(target, run * span + i, simd.load(source, start + i))
    return windows


@kernel
def _fold(windows: Floats, shape: tuple[int, int, int, int], side: int, stride: int) -> Floats:
    """The transpose of `_unfold`, for whole vectors of channels."""
    values, span = np.zeros(shape, np.float32), side * shape[3]
    for run, start in enumerate(_runs(shape[0], shape[1], shape[3], side, stride)):
        for i in range(0, span, simd.LANES):
            simd.store(values, start + i, simd.load(values, start + i) + simd.load(windows, run * span + i))
    return values


@kernel
def _runs(batch: int, size: int, channels: int, side: int, stride: int) -> np.ndarray:
    """Where each row of each window starts in the flattened input."""
    places = (size - side) // stride + 1
    starts = np.empty((batch, places, places, side), np.int32)
    for item in range(batch):
        for y in range(places):
            for x in range(places):
                for row in range(side):
                    starts[item, y, x, row] = ((item * size + y * stride + row) * size + x * stride) * channels
    return starts.reshape(-1)
