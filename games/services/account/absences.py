"""No lobby outlives the people in it.

A ban, a block or a sign-out is acted on as soon as it is committed. Chores find what that missed: a call that was cut
off or raced, and what the first release did.
"""

import time
from collections.abc import Collection
from contextlib import suppress
from functools import partial
from typing import Any

from django.db.models import Exists, OuterRef, Q

from accounts.models import Block, Device, Player
from common.db import database
from common.runtime import tasks
from games import models
from games.engine import decide
from games.engine.draft import Draft
from games.engine.events import SeatLeft
from games.engine.state import UNFINISHED, Match
from games.services import commands, queries
from games.services.commands import Sender
from games.services.lobby import leaving, quick_matches
from games.store import held_seats, log
from games.store.projections import Projection, Write

_SECONDS_A_STEP = 2


def on_ban(player: str, **signal: Any) -> None:
    database.after_commit(partial(leaving.quit_all, player))


def on_block(blocker: str, blocked: str, **signal: Any) -> None:
    database.after_commit(partial(_part, blocker, blocked))


def on_sign_out(players: Collection[str], **signal: Any) -> None:
    for player in players:
        database.after_commit(partial(_see_off, player))


class ShortClocks(Projection):
    """Someone whose short clock starts against other people waits for no quick match, which would start a second."""

    def follow(self, before: Match, draft: Draft, cause: str | None) -> Write | None:
        match = draft.match
        if before.started_at or not match.started_at or match.quick or len(match.members) < 2:
            return None
        if not match.clock_seconds or match.clock_seconds >= leaving.SHORT_CLOCK:
            return None
        return partial(database.after_commit, partial(_stop_asking, match.players))


def _stop_asking(players: Collection[str]) -> None:
    for ticket in models.Ticket.objects.filter(player_id__in=players, asked_at__isnull=False):
        quick_matches.stop_asking(str(ticket.player_id))


def finish_bans() -> None:
    playing = Exists(models.Participant.objects.filter(player=OuterRef("pk"), status__in=UNFINISHED))
    for player in map(str, Player.objects.banned().filter(playing).values_list("id", flat=True)):
        with tasks.surviving(f"Finishing the ban of {player}"):
            # The ban may have been lifted since the list was made.
            if Player.objects.banned().filter(id=player).exists():
                leaving.quit_all(player)


def free_held_seats() -> None:
    """Those that their players cannot take: they are gone or banned, or a block is between them and a member."""
    player = OuterRef("player_id")
    # A merged guest's seats are handed over.
    gone = ~Exists(Player.objects.filter(id=player)) & ~Exists(models.Merge.objects.filter(guest_id=player))
    banned = Exists(Player.objects.banned().filter(id=player))
    member, held = OuterRef("player_id"), OuterRef(player)
    blocks = Block.objects.filter(Q(blocker_id=member, blocked_id=held) | Q(blocker_id=held, blocked_id=member))
    apart = Exists(models.Participant.objects.filter(Exists(blocks), match_id=OuterRef("match_id")))
    for match_id, awaited in models.HeldSeat.objects.filter(gone | banned | apart).values_list("match_id", "player_id"):
        with tasks.surviving(f"Freeing a seat of {match_id}"), suppress(log.Unreadable):
            commands.change(str(match_id), partial(leaving.decline_if_held, player=str(awaited)))


def catch_up_with_offers() -> None:
    """Write the held seats of what the first release has changed, and cancel the offers that it left empty."""
    give_up = time.monotonic() + _SECONDS_A_STEP
    for match_id in map(str, held_seats.lagging().values_list("id", flat=True)):
        if time.monotonic() > give_up:
            return
        with tasks.surviving(f"Catching up with {match_id}"), suppress(log.Unreadable):
            held_seats.catch_up(commands.change(match_id, _cancel_if_deserted).match)


def _cancel_if_deserted(draft: Draft) -> None:
    if _was_left_empty(draft.match) and held_seats.is_rematch(draft.match):
        draft.add(decide.cancel(draft.match, draft.secret, "left"))


def _was_left_empty(match: Match) -> bool:
    is_empty = match.status == "waiting" and not match.players
    return is_empty and any(isinstance(entry.event, SeatLeft) for entry in queries.history(match))


def _part(blocker: str, blocked: str) -> None:
    for awaited, member in ((blocker, blocked), (blocked, blocker)):
        shared = held_seats.awaiting(awaited).filter(participants__player_id=member)
        for match in queries.matches_of([*shared]):
            commands.change(match.id, partial(leaving.decline_if_held, player=awaited), Sender(blocker))


def _see_off(player: str) -> None:
    """An erased player is passed over: a deletion has left their matches, and a merge hands them over."""
    for found in Player.objects.filter(~Exists(Device.objects.filter(player=OuterRef("pk"))), id=player):
        quick_matches.stop_asking(player)
        # Any other player can sign in again, and may mean to play tomorrow.
        if found.is_guest and not found.email_confirmed:
            leaving.quit_all(player, leaving.quit_lobby)
