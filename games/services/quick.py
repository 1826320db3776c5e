"""Quick matches: seat strangers together, and free the seats of those who stop asking."""

import random
from collections.abc import Collection
from contextlib import suppress
from datetime import datetime, timedelta

from django.db import transaction

from common import times
from games import models
from games.engine import lobby, refusals
from games.engine.draft import Draft
from games.engine.events import Place
from games.engine.rules import Rules
from games.engine.state import UNFINISHED
from games.services import commands, present, seating
from games.services.commands import Sender, command_named
from games.services.updates import Outcome
from games.store import locks, log, pulse

CLOCK = 30
PATIENCE = timedelta(seconds=30)
_chance = random.SystemRandom()


@command_named("quick_match")
def quick_match(sender: Sender, players: int = 2) -> Outcome:
    if outcome := _ask_again(sender.player, players):
        return outcome
    # Askers take turns, or two of them could each make a match and wait for ever.
    with transaction.atomic():
        locks.for_transaction("quick-match")
        if outcome := _ask_again(sender.player, players):
            return outcome
        for earlier in models.Ticket.objects.select_for_update().filter(player_id=sender.player):
            _give_up(earlier)
        outcome = _take_seat(sender, players)
        ticket = {"match_id": outcome.match.id, "size": players, "asked_at": times.now()}
        models.Ticket.objects.update_or_create(player_id=sender.player, defaults=ticket)
        return outcome


def silent(now: datetime, skipping: Collection[str] = ()) -> list[str]:
    """The players who have stopped asking. An outage is not their silence."""
    if now - pulse.resumed_at < PATIENCE:
        return []
    tickets = models.Ticket.objects.filter(asked_at__lte=now - PATIENCE).exclude(player_id__in=skipping)
    return [str(player) for player in tickets.values_list("player_id", flat=True)[:200]]


def free_seat(player: str, now: datetime) -> None:
    with transaction.atomic():
        for ticket in models.Ticket.objects.select_for_update().filter(player_id=player, asked_at__lte=now - PATIENCE):
            _give_up(ticket)


def _ask_again(player: str, size: int) -> Outcome | None:
    tickets = models.Ticket.objects.filter(player_id=player, size=size)
    if tickets.update(asked_at=times.now()) and (ticket := tickets.first()):
        match = log.load(str(ticket.match_id)).match
        if match.status in UNFINISHED and (seat := match.seat_of(player)) and not seat.resigned:
            return Outcome.of(match, present.show(match))
    return None


def _give_up(ticket: models.Ticket) -> None:
    player = str(ticket.player_id)

    def leave_if_waiting(draft: Draft) -> None:
        if draft.match.status == "waiting" and draft.match.seat_of(player):
            draft.add(lobby.leave(draft.match, player, draft.secret))

    commands.change(str(ticket.match_id), leave_if_waiting)
    ticket.asked_at = None
    ticket.save()


def _take_seat(sender: Sender, size: int) -> Outcome:
    def sit(draft: Draft) -> None:
        seating.take_seat(draft, sender.player, invited=True, chance=_chance)

    waiting = models.Match.objects.filter(status="waiting", kind="quick", seats=size).order_by("created_at", "id")
    for match_id in waiting.values_list("id", flat=True):
        # Its players may have started it or left since the query.
        with suppress(refusals.Conflict, refusals.NotInvited, log.Unreadable):
            return commands.change(str(match_id), sit, sender)
    places = tuple(Place(number, "open") for number in range(size))
    return commands.create(lobby.Setup(Rules(), places, "public", CLOCK, quick=True, host=None), {}, sender, sit)
