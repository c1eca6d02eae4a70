"""The two stages: the proposer scans a tile, and the judge looks at one place."""

import cmath

from mukam_live.arrays import Floats, Pixels
from mukam_live.compiled import kernel
from mukam_live.finder.detection import Detection
from mukam_live.finder.network import Network, run_network
from mukam_live.finder.patch import cut_patch
from mukam_live.finder.tiles import Tile, window_centre


@kernel
def scan(proposer: Network, side: int, pixels: Pixels, tile: Tile) -> Floats:
    """The proposer's outputs for each of the tile's windows. `side` is `proposer.side`."""
    step = tile.face_width / proposer.face_width
    stride = round(tile.spacing / step)
    rows, columns = side + stride * (tile.rows - 1), side + stride * (tile.columns - 1)
    return run_network(proposer, cut_patch(pixels, tile.centre, complex(step), rows, columns))


@kernel
def propose(outputs: Floats, tile: Tile, least: float) -> list[Detection]:
    """What the windows that score over `least` point at, unless a better neighbour points there too."""
    proposals = []
    for row in range(tile.rows):
        for column in range(tile.columns):
            if outputs[row, column, 0] > least:
                here, beaten = _proposal(outputs, tile, row, column), False
                for y in range(max(row - 1, 0), min(row + 2, tile.rows)):
                    for x in range(max(column - 1, 0), min(column + 2, tile.columns)):
                        if outputs[y, x, 0] > here.score:
                            beaten |= abs(_proposal(outputs, tile, y, x).centre - here.centre) < 0.6 * tile.spacing
                if not beaten:
                    proposals.append(here)
    return proposals


@kernel
def examine(judge: Network, side: int, pixels: Pixels, centre: complex, turn: complex, mirror: bool) -> Detection:
    """Score a place, and move it onto the face. A look in the mirror errs differently. `side` is `judge.side`."""
    patch = cut_patch(pixels, centre, turn * (1 / judge.face_width), side, side)
    output = run_network(judge, patch[:, ::-1].copy() if mirror else patch)[0, 0]
    if mirror:
        output[1], output[4] = -output[1], -output[4]
    return _decode(output, centre, turn)


@kernel
def _proposal(outputs: Floats, tile: Tile, row: int, column: int) -> Detection:
    return _decode(outputs[row, column], window_centre(tile, row, column), complex(tile.face_width))


@kernel
def _decode(output: Floats, centre: complex, turn: complex) -> Detection:
    offset, change = complex(output[1], output[2]), complex(min(max(output[3], -1.0), 1.0), output[4])
    return Detection(centre + turn * offset, turn * cmath.exp(change), output[0] * 1.0)
