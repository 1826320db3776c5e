"""Make a match's next rolls come out as a test wants. Only the nonce is chosen, so the record still verifies."""

import itertools
import threading
from collections.abc import Sequence
from typing import NamedTuple

from cachetools import LRUCache
from django.utils.translation import gettext_noop

from common.errors import Invalid, NotFound
from games.engine import decide, dice, refusals
from games.engine.draft import Draft
from games.engine.state import UNFINISHED, Match
from games.store import log

MOST_MATCHES = 10_000


class Plan(NamedTuple):
    rolled_before: int
    rolls: Sequence[Sequence[int]]


_plans: LRUCache[str, Plan] = LRUCache(MOST_MATCHES)
_lock = threading.Lock()


def load(match_id: str, rolls: Sequence[Sequence[int]]) -> None:
    """These replace any rolls that are left from an earlier call."""
    try:
        match = log.load(match_id).match
    except NotFound:
        raise Invalid({"match": [gettext_noop("There is no such match.")]}) from None
    if match.contest:
        raise Invalid(
            {"match": [gettext_noop("A contest's board has the same dice for everyone, and takes no nonce.")]}
        )
    if match.status not in UNFINISHED:
        raise refusals.MatchOver(match)
    with _lock:
        _plans[match_id] = Plan(_rolled_by_people(match), rolls)


def pick_nonce(draft: Draft, count: int) -> str | None:
    """It uses nothing up, since a roll may be decided twice, or not be stored."""
    match = draft.match
    with _lock:
        plan = _plans.get(match.id)
    if plan is None or not 0 <= (made := _rolled_by_people(match) - plan.rolled_before) < len(plan.rolls):
        return None
    decide.check_roll(match, count)
    if len(wanted := tuple(plan.rolls[made])) != count:
        raise Invalid({"dice": [gettext_noop("The roll that the sandbox was given has another number of dice.")]})
    nonces = (f"{number:x}" for number in itertools.count())
    return next(
        nonce for nonce in nonces if dice.throw(draft.secret, match.id, match.rolls + 1, nonce, count) == wanted
    )


def _rolled_by_people(match: Match) -> int:
    return sum(seat.rolls for seat in match.seats if seat.kind != "bot")
