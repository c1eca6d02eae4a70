"""Matrix products with 8-bit weights: a frame's time goes into fetching weights, not into multiplying them."""

from typing import Annotated, NamedTuple

import numpy as np
from numpy.typing import NDArray

from mukam_live import simd
from mukam_live.arrays import Array, Floats
from mukam_live.compiled import kernel

BLOCK = 32


class Dense(NamedTuple):
    """An affine map for each group (often a landmark). Outputs are padded with zeros to whole blocks."""

    weights: Annotated[NDArray[np.int8], "groups blocks inputs 32"]
    scales: Annotated[Floats, "groups blocks 32"]
    biases: Annotated[Floats, "groups blocks 32"]

    @property
    def size(self) -> tuple[int, int, int]:
        """Groups, inputs, padded outputs."""
        groups, blocks, inputs, _ = self.weights.shape
        return groups, inputs, blocks * BLOCK


def padded(outputs: int) -> int:
    return -(-outputs // BLOCK) * BLOCK


def quantise(weights: Array, biases: Array) -> Dense:
    """From weights (groups, inputs, outputs) and biases (groups, outputs)."""
    groups, inputs, outputs = weights.shape
    spare = (0, padded(outputs) - outputs)
    blocks = np.pad(weights, ((0, 0), (0, 0), spare)).reshape(groups, inputs, -1, BLOCK).transpose(0, 2, 1, 3)
    scales = np.maximum(abs(blocks).max(2), 1e-30) / 127
    return Dense(
        np.ascontiguousarray(np.round(blocks / scales[:, :, None]), np.int8),
        np.ascontiguousarray(scales, np.float32),
        np.pad(biases, ((0, 0), spare)).reshape(groups, -1, BLOCK).astype(np.float32),
    )


@kernel
def apply_dense(layer: Dense, inputs: Floats, outputs: Floats, first_column: int, least: float) -> None:
    """`outputs[group, row, first_column:] = max(inputs[group, row] @ weights + biases, least)`.

    `least` is 0 for a ReLU and -inf for none. Rows may be longer than the layer needs.
    """
    weights = layer.weights
    groups, blocks, size, _ = weights.shape
    rows, floor = inputs.shape[1], simd.splat(least)
    if inputs.shape[2] < size or outputs.shape[2] < first_column + blocks * BLOCK:
        raise ValueError("the layer does not fit its arrays")
    for group in range(groups):
        for block in range(group * blocks, (group + 1) * blocks):
            column = first_column + (block - group * blocks) * BLOCK
            # Two rows share each weight, and two sets of sums hide the latency of the additions.
            for row in range(group * rows, (group + 1) * rows, 2):
                partner = min(row + 1, (group + 1) * rows - 1)
                first, second, at = row * inputs.shape[2], partner * inputs.shape[2], block * size * BLOCK
                a0 = a1 = a2 = a3 = b0 = b1 = b2 = b3 = simd.splat(0)
                for i in range(size % 2, size, 2):
                    here = at + i * BLOCK
                    w0, w1 = simd.load(weights, here), simd.load(weights, here + 16)
                    w2, w3 = simd.load(weights, here + 32), simd.load(weights, here + 48)
                    even, odd = simd.load_one(inputs, first + i), simd.load_one(inputs, first + i + 1)
                    a0, a1, a2, a3 = a0 + w0 * even, a1 + w1 * even, a2 + w2 * odd, a3 + w3 * odd
                    even, odd = simd.load_one(inputs, second + i), simd.load_one(inputs, second + i + 1)
                    b0, b1, b2, b3 = b0 + w0 * even, b1 + w1 * even, b2 + w2 * odd, b3 + w3 * odd
                for half, a, b in ((0, a0 + a2, b0 + b2), (16, a1 + a3, b1 + b3)):
                    if size % 2:
                        a += simd.load(weights, at + half) * simd.load_one(inputs, first)
                        b += simd.load(weights, at + half) * simd.load_one(inputs, second)
                    scale = simd.load(layer.scales, block * BLOCK + half)
                    bias = simd.load(layer.biases, block * BLOCK + half)
                    simd.store(outputs, row * outputs.shape[2] + column + half, simd.maximum(a * scale + bias, floor))
                    simd.store(
                        outputs, partner * outputs.shape[2] + column + half, simd.maximum(b * scale + bias, floor)
                    )
