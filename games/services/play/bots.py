"""Hops moves inside the command that gives it the turn, so no crash can leave it stalled."""

import random
from datetime import timedelta

from common import times
from common.runtime import lanes
from games.engine import decide
from games.engine.draft import Draft
from games.solver import hops

_NOTICEABLE = timedelta(milliseconds=50)
_chance = random.SystemRandom()


def play(draft: Draft) -> None:
    while (turn := draft.match.turn) and (level := draft.match.seat(turn.seat).level):
        draft.add(decide.move(draft.match, draft.secret, hops.choose(draft.match, level, _chance, when_cold)))
    # The time that a table took is not to come off the next player's clock.
    if (now := times.now()) - draft.at > _NOTICEABLE and not draft.match.contest:
        draft.postdate(now)


def when_cold() -> None:
    lanes.move_to(lanes.COLD_MOVES)
