"""Tables of values, computed on demand and kept within a memory budget.

Every goal is a worth for each final score, to be maximised. For `win` that worth depends on how the later seats play,
so a table for `later` seats is built from the tables for one seat fewer.
"""

import threading
from collections.abc import Hashable
from typing import Any, NamedTuple

import numpy as np
from cachetools import LRUCache, cached

from games.engine.rules import Rules
from games.solver.boxes import Floats, Ints, best_play, enumerate_boxes

BUDGET = 96 * 1024 * 1024
# As `tied`: an equal score is worth nothing. This stands in for a score to beat that no box can make.
TIES_LOSE = 0


class Key(NamedTuple):
    rules: Rules
    goal: str
    later: int = 0
    tied: int = 1


class Table(NamedTuple):
    """For `win` there is a column for each score to beat, by its place in `scores`, then one for none."""

    values: Floats  # [box, column], before a roll
    endings: Floats  # [score's place, column]
    # [column]: the share that each holder of that score expects, once this and the later seats have played.
    held: Floats
    scores: Any
    score_index: Ints

    @property
    def nbytes(self) -> int:
        return sum(array.nbytes for array in self) + 1024


_kept: LRUCache[Hashable, Any] = LRUCache(BUDGET, getsizeof=lambda item: item.nbytes)
_changed = threading.Condition()
# Whoever asks while an item is being built waits for it. Other items stay available.
_built_once = cached(_kept, key=lambda key: key, condition=_changed)
_boxes = _built_once(enumerate_boxes)


def ready(key: Key) -> Table | None:
    with _changed:
        return _kept.get(key)


@_built_once
def get(key: Key) -> Table:
    return _build(key)


def _build(key: Key) -> Table:
    boxes = _boxes(key.rules)
    if key.goal == "win":
        endings = _shares(key, len(boxes.scores))
    else:
        worth = boxes.scores == 0 if key.goal == "shut" else -boxes.scores
        endings = worth.astype(float)[:, None, None]
    values = best_play(boxes, endings)
    return Table(values[:, 0].copy(), endings[:, 0].copy(), values[-1, -1].copy(), boxes.scores, boxes.score_index)


def _shares(key: Key, count: int) -> Floats:
    """Expected shares of the win, as [my score, party, score to beat]: mine, then that of each holder of that score."""
    alone = _held(key, 1, count)
    joined = np.zeros(count + 1) if key.tied == TIES_LOSE else _held(key, key.tied + 1, count)
    untouched = _held(key, key.tied or 1, count)
    mine, to_beat = np.arange(count)[:, None], np.arange(count + 1)[None, :]
    me = np.where(mine < to_beat, alone[:count, None], np.where(mine == to_beat, joined, 0.0))
    holder = np.where(mine > to_beat, untouched, np.where(mine == to_beat, joined, 0.0))
    # Shutting the box wins at once, whoever is still to play.
    me[0], holder[0] = 1.0, 0.0
    return np.stack([me, holder], axis=1)


def _held(key: Key, holders: int, count: int) -> Floats:
    """What each of this many holders of the lowest score expects, with `key.later` seats still to play."""
    if key.later == 0:
        return np.full(count + 1, 1 / holders)
    return get(key._replace(later=key.later - 1, tied=holders)).held
