"""A block parts its two players in every match that has not started."""

from functools import partial
from typing import Any

from django.db.models import F, QuerySet

from accounts import store
from accounts.models import Block
from accounts.services.social import blocks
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
    return part(Block.objects.filter(blocker__id=blocker))


def part(among: QuerySet[Block]) -> Steps:
    shared: set[tuple[Any, ...]] = set()
    for places in (models.HeldSeat.objects.all(), models.Participant.objects.filter(status="waiting")):
        for others in ("participants", "held_seats"):
            both = {"player__blocks__in": among, f"match__{others}__player": F("player__blocks__blocked")}
            shared.update(places.filter(**both).values_list("match_id", "player_id", "player__blocks__blocked"))
    return each(sorted(shared), lambda found: _part_in(*map(str, found)))


def _part_in(match_id: str, blocker: str, blocked: str) -> None:
    def one_goes(draft: Draft) -> None:
        match, both = draft.match, {blocker, blocked}
        if match.status != "waiting" or not both <= match.people:
            return
        # Whoever is only invited gives way to whoever has come.
        invited = both.intersection(match.awaited)
        leaving.quit_lobby(
            draft, min(invited) if len(invited) == 1 else blocks.who_gives_way(blocker, blocked, match.host)
        )

    commands.change(match_id, one_goes, Sender(blocker))


class BlockedSeats(Projection):
    """Notices a player who joins a match that holds a seat for someone on the other side of a block."""

    def follow(self, before: Match, draft: Draft, cause: str | None) -> Write | None:
        match = draft.match
        if match.status != "waiting" or not match.awaited or (before.version and match.members <= before.members):
            return None
        blockers = store.blockers(match.members, match.awaited)
        # Not before the answer, which would tell the newcomer of the block.
        return partial(apply_blocks.schedule, *blockers) if blockers else None
