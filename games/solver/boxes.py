"""Every box that a turn can reach, and one pass that values them all.

A box is a bit mask of its open tiles. A shut always leads to fewer open tiles, so boxes are valued in layers, from the
empty one up, with each layer a few array operations.
"""

from collections import defaultdict
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from games.engine.rules import Rules, Tiles

Floats = NDArray[np.float64]
Ints = NDArray[np.int32]

# The chance of each total, by the number of dice.
CHANCES = {1: dict.fromkeys(range(1, 7), 1 / 6), 2: {total: (6 - abs(total - 7)) / 36 for total in range(2, 13)}}
# Values this close, relative to their size, differ only by rounding. The first such choice is taken.
ROUNDING = 1e-13


@cache
def mask_of(tiles: Tiles) -> int:
    return sum(1 << (tile - 1) for tile in tiles)


def tiles_of(mask: int) -> Tiles:
    return tuple(tile for tile in range(1, mask.bit_length() + 1) if mask >> (tile - 1) & 1)


class Layer(NamedTuple):
    """The boxes with the same number of open tiles."""

    boxes: Ints
    one_die_allowed: NDArray[np.bool_]
    # For each total and each of its shuts, in the API's order: the rows of `boxes` that allow it, and its mask.
    shuts: dict[int, list[tuple[Ints, int]]]


class Boxes(NamedTuple):
    layers: list[Layer]
    scores: NDArray[np.int64]  # every possible score, ascending from 0
    score_index: Ints  # for each box, its score's place in `scores`

    @property
    def nbytes(self) -> int:
        rows = [rows for layer in self.layers for shuts in layer.shuts.values() for rows, _ in shuts]
        overhead = 200  # of each small array and its tuple
        return sum(r.nbytes + overhead for r in rows) + self.scores.nbytes + 3 * self.score_index.nbytes


def enumerate_boxes(rules: Rules) -> Boxes:
    every = [tiles_of(mask) for mask in range(1 << rules.tiles)]
    scores, score_index = np.unique([rules.score(tiles) for tiles in every], return_inverse=True)
    layers = []
    for size in range(1, rules.tiles + 1):
        boxes = np.array([mask for mask, tiles in enumerate(every) if len(tiles) == size], np.int32)
        open_tiles = [every[box] for box in boxes]
        allowing = {total: _shuts_in(open_tiles, rules, total) for total in range(1, 13)}
        layers.append(Layer(boxes, np.array([1 in rules.dice_allowed(tiles) for tiles in open_tiles]), allowing))
    return Boxes(layers, scores, score_index.astype(np.int32))


def _shuts_in(boxes: list[Tiles], rules: Rules, total: int) -> list[tuple[Ints, int]]:
    rows = defaultdict[Tiles, list[int]](list)
    for row, box in enumerate(boxes):
        for shut in rules.shuts(box, total):
            rows[shut].append(row)
    return [(np.array(rows[shut], np.int32), mask_of(shut)) for shut in sorted(sorted(rows, reverse=True), key=len)]


def best_play(boxes: Boxes, endings: Floats) -> Floats:
    """Value every box before a roll, as [box, party, problem], from `endings`: the worth of each final score.

    Problems are solved side by side. Party 0 makes the choices and wants the most; any other only bears them.
    """
    values = np.empty((len(boxes.score_index), *endings.shape[1:]))
    values[0] = endings[0]
    for layer in boxes.layers:
        stuck = endings[boxes.score_index[layer.boxes]]
        expected = {count: np.zeros_like(stuck) for count in CHANCES}
        for total, shuts in layer.shuts.items():
            best, can_shut = stuck.copy(), np.zeros(len(stuck), bool)
            for rows, shut in shuts:
                after, so_far = values[layer.boxes[rows] ^ shut], best[rows]
                # The first legal shut is taken whatever it is worth: there is no passing.
                best[rows] = np.where(_beats(after, so_far) | ~can_shut[rows, None, None], after, so_far)
                can_shut[rows] = True
            for count, chances in CHANCES.items():
                if total in chances:
                    expected[count] += chances[total] * best
        one_die = _beats(expected[1], expected[2]) & layer.one_die_allowed[:, None, None]
        values[layer.boxes] = np.where(one_die, expected[1], expected[2])
    return values


def _beats(challenger: Floats, holder: Floats) -> NDArray[np.bool_]:
    return challenger[:, :1] > holder[:, :1] + ROUNDING * np.abs(holder[:, :1])
