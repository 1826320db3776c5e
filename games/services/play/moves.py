"""The moves of a match in play."""

from collections.abc import Callable, Sequence

from common.runtime.threads import Rank
from games.engine import decide
from games.engine.draft import Draft
from games.services.commands import Sender, change_as, command_named
from games.services.updates import Outcome
from games.store import cache

# Only a sandbox sets it. Given a roll's draft and its number of dice, it may name a nonce in place of the player's.
pick_nonce: Callable[[Draft, int], str | None] | None = None


def rank_in(match_id: str) -> Rank:
    """A move's place in the queue, without asking the database. A match that is not in memory may have a clock."""
    return Rank.MOVE if (known := cache.get(match_id)) and not known.match.clock_seconds else Rank.TIMED_MOVE


@command_named("roll")
def roll(sender: Sender, match_id: str, dice: int = 2, nonce: str | None = None, version: int | None = None) -> Outcome:
    def move(draft: Draft) -> None:
        decide.check_turn(draft.match, sender.player, version)
        decide.check_in_time(draft.match, draft.at)
        picked = pick_nonce(draft, dice) if pick_nonce else None
        draft.add(decide.roll(draft.match, draft.secret, dice, picked or nonce))

    return change_as(sender, match_id, move)


@command_named("shut")
def shut(sender: Sender, match_id: str, tiles: Sequence[int], version: int | None = None) -> Outcome:
    def move(draft: Draft) -> None:
        decide.check_turn(draft.match, sender.player, version)
        decide.check_in_time(draft.match, draft.at)
        draft.add(decide.shut(draft.match, tiles))

    return change_as(sender, match_id, move)


@command_named("resign")
def resign(sender: Sender, match_id: str, seat: int | None = None, version: int | None = None) -> Outcome:
    def give_up(draft: Draft) -> None:
        resigned = decide.resign(draft.match, sender.player, seat, version)
        decide.check_in_time(draft.match, draft.at)
        draft.add(resigned)

    return change_as(sender, match_id, give_up)


@command_named("claim")
def claim(sender: Sender, match_id: str, version: int | None = None) -> Outcome:
    def if_overdue(draft: Draft) -> None:
        draft.add(decide.claim(draft.match, sender.player, draft.at, version))

    return change_as(sender, match_id, if_overdue)
