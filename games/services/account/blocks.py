"""A seat is not held for a player in a match with someone whom a block keeps them from."""

from functools import partial
from typing import Any

from django.db.models import F, QuerySet

from accounts import store
from accounts.models import Block
from common.runtime.jobs.kinds import Steps, each, job
from games import models
from games.engine.draft import Draft
from games.engine.state import Match
from games.services import commands
from games.services.commands import Sender
from games.services.lobby import leaving
from games.store.projections import Projection, Write


def on_block(blocker: str, **signal: Any) -> None:
    apply_blocks.run_after_commit(blocker)


@job("block")
def apply_blocks(blocker: str) -> Steps:
    return decline_seats(Block.objects.filter(blocker__id=blocker))


def decline_seats(blocks: QuerySet[Block]) -> Steps:
    """Those that are held for one side of a block, in a match of the other's."""
    seats: list[tuple[Any, ...]] = []
    for own, other in (("player__blocks", "blocked"), ("player__blocked_by", "blocker")):
        shared = {f"{own}__in": blocks, "match__participants__player": F(f"{own}__{other}")}
        seats += models.HeldSeat.objects.filter(**shared).values_list("match_id", "player_id", f"{own}__blocker")
    return each(seats, lambda seat: _decline(*map(str, seat)))


def _decline(match_id: str, awaited: str, blocker: str) -> None:
    commands.change(match_id, partial(leaving.decline_if_held, player=awaited), Sender(blocker))


class BlockedSeats(Projection):
    """Notices a player who joins a match that holds a seat for someone on the other side of a block."""

    def follow(self, before: Match, draft: Draft, cause: str | None) -> Write | None:
        match = draft.match
        if match.status != "waiting" or not match.awaited or (before.version and match.members <= before.members):
            return None
        blockers = store.blockers(match.members, match.awaited)
        # Not before the answer, which would tell the newcomer of the block.
        return partial(apply_blocks.schedule, *blockers) if blockers else None
