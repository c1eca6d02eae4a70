"""Matrix products with 8-bit weights and 16-bit inputs: less to fetch, and two multiply-adds for each lane."""

from typing import Annotated, NamedTuple

import numpy as np
from numpy.typing import NDArray

from mukam_live import simd
from mukam_live.arrays import Array, Floats
from mukam_live.compiled import kernel

BLOCK = 32


class Dense(NamedTuple):
    """An affine map for each group (often a landmark). Zeros pad inputs to whole pairs, and outputs to whole blocks."""

    weights: Annotated[NDArray[np.int8], "groups blocks pairs 32 2"]
    scales: Annotated[Floats, "groups blocks 32"]
    biases: Annotated[Floats, "groups blocks 32"]

    def expect(self, groups: int, inputs: int, outputs: int) -> None:
        if self.weights.shape[:3] != (groups, padded(outputs) // BLOCK, (inputs + 1) // 2):
            raise ValueError(f"a layer of shape {self.weights.shape} does not map {groups}×{inputs} to {outputs}")


def padded(outputs: int) -> int:
    return -(-outputs // BLOCK) * BLOCK


def quantise(weights: Array, biases: Array) -> Dense:
    """From weights (groups, inputs, outputs) and biases (groups, outputs)."""
    groups, inputs, outputs = weights.shape
    spare = (0, padded(outputs) - outputs)
    pairs = np.pad(weights, ((0, 0), (0, inputs % 2), spare)).reshape(groups, (inputs + 1) // 2, 2, -1, BLOCK)
    blocks = pairs.transpose(0, 3, 1, 4, 2)
    scales = np.maximum(abs(blocks).max((2, 4)), 1e-20) / 127
    return Dense(
        np.ascontiguousarray(np.round(blocks / scales[:, :, None, :, None]), np.int8),
        np.ascontiguousarray(scales, np.float32),
        np.pad(biases, ((0, 0), spare)).reshape(groups, -1, BLOCK).astype(np.float32),
    )


@kernel
def apply_dense(layer: Dense, groups: Array, inputs: Floats, outputs: Floats, least: float) -> None:
    """`outputs[row] = max(inputs[row] @ weights + biases, least)`, with the weights of the group `groups[row]`.

    `least` is 0 for a ReLU and -inf for none. Only as many rows are used as there are `groups`.
    """
    weights, scales, biases = layer
    _, blocks, pairs, _, _ = weights.shape
    size, floor = inputs.shape[1], simd.splat(least)
    if size < 2 * pairs - 1 or outputs.shape[1] < blocks * BLOCK or min(len(inputs), len(outputs)) < len(groups):
        raise ValueError("the layer does not fit its arrays")
    limit = min(32000, 2**31 // (256 * pairs))  # No sum can overflow.
    whole, unit = _as_whole(inputs.reshape(inputs.size)[: len(groups) * size], limit)
    for row in range(len(groups)):
        out = row * outputs.shape[1]
        for block in range(groups[row] * blocks, (groups[row] + 1) * blocks):
            low = high = simd.no_products()
            for pair in range(pairs):
                at = (block * pairs + pair) * 2 * BLOCK
                simd.prefetch(weights, at + 2048)
                low = simd.add_products(low, weights, at, whole, row * size + 2 * pair)
                high = simd.add_products(high, weights, at + BLOCK, whole, row * size + 2 * pair)
            for at, sums in ((block * BLOCK, low), (block * BLOCK + simd.LANES, high)):
                value = simd.as_floats(sums) * simd.splat(unit) * simd.load(scales, at) + simd.load(biases, at)
                simd.store(outputs, out, simd.maximum(value, floor))
                out += simd.LANES


@kernel
def _as_whole(values: Floats, limit: int) -> tuple[Array, np.float32]:
    """Whole numbers up to `limit`, with a spare zero to end a pair, and what each step of 1 is worth."""
    whole, bits = np.empty(len(values) + 1, np.int16), values.view(np.int32)
    largest = np.int32(0x20000000)  # Magnitudes order as their bits do, and integer maxima vectorise.
    for i in range(len(bits)):
        largest = max(largest, np.int32(bits[i] & 0x7FFFFFFF))
    gain = np.float32(limit) / np.int32(largest).view(np.float32)
    for i in range(len(values)):
        whole[i] = np.int32(np.rint(values[i] * gain))
    whole[-1] = 0
    return whole, np.float32(1) / gain
