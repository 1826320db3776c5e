"""Quick matches: seat strangers together, and free the seats of those who stop asking."""

import random
from collections.abc import Collection
from contextlib import suppress
from datetime import datetime, timedelta
from functools import partial

from django.db import transaction
from django.db.models import QuerySet

from common import times
from common.db import database, locks, sql
from games import models
from games.engine import lobby, refusals
from games.engine.draft import Draft
from games.engine.events import Place
from games.engine.rules import Rules
from games.engine.state import UNFINISHED, Match
from games.services import commands, present
from games.services.commands import Sender, command_named
from games.services.lobby import leaving, quotas, seating
from games.services.updates import Outcome
from games.store import heartbeat, log, quick_queue
from games.store.projections import Projection, Write

CLOCK = 30
PATIENCE = timedelta(seconds=30)
# Nobody can keep up with two clocks that are shorter than this.
SHORT_CLOCK = 5 * 60
_chance = random.SystemRandom()


@command_named("quick_match")
def quick_match(sender: Sender, players: int = 2) -> Outcome:
    # Asking again is stored without an event, so a wrong key is refused first.
    is_repeat = sender.claim and commands.receipt_for(sender.claim)
    held = _seat_held(sender.player, ticket := quick_queue.renew_ticket(sender.player, players, times.now()))
    if held and ticket and ticket.size == players:
        if not is_repeat:
            withdraw_hurried_offers(sender.player)
        return Outcome.of(held, present.show(held))
    with sql.transaction():
        locks.for_transaction(f"quick-match:{sender.player}")
        # Another of their devices may have asked meanwhile.
        if (latest := quick_queue.ticket_of(sender.player)) and latest != ticket:
            held = _seat_held(sender.player, latest)
            if held and latest.size == players:
                return Outcome.of(held, present.show(held))
        withdraw_hurried_offers(sender.player)
        if not (held and held.status == "waiting"):
            quotas.check_room(sender.player)
        # Askers take turns, or two of them could each make a match and wait for ever. All else is done by now.
        locks.for_transaction("quick-match")
        if held:
            _give_up(sender.player, held.id)
        outcome = _take_seat(sender, players)
        quick_queue.issue_ticket(sender.player, outcome.match.id, players, times.now())
        return outcome


def silent(now: datetime, skipping: Collection[str] = ()) -> list[str]:
    """The players who have stopped asking. An outage is not their silence."""
    if now - heartbeat.resumed_at < PATIENCE:
        return []
    tickets = models.Ticket.objects.filter(asked_at__lte=now - PATIENCE).exclude(player_id__in=skipping)
    return [str(player) for player in tickets.values_list("player_id", flat=True)[:200]]


def free_seat(player: str, now: datetime) -> None:
    _free(models.Ticket.objects.filter(player_id=player, asked_at__lte=now - PATIENCE))


def stop_asking(*players: str) -> None:
    asking = models.Ticket.objects.filter(player_id__in=players, asked_at__isnull=False)
    for player in asking.values_list("player_id", flat=True):
        _free(asking.filter(player_id=player))


@transaction.atomic
def _free(tickets: QuerySet[models.Ticket]) -> None:
    for ticket in tickets.select_for_update():
        _give_up(str(ticket.player_id), str(ticket.match_id))
        ticket.asked_at = None
        ticket.save()


def pass_ticket(guest: str, player: str, match_id: str) -> None:
    """In the transaction that hands the match over. Nobody waits in two, so the player's own seat comes first."""
    locks.for_transaction(f"quick-match:{player}")
    for ticket in models.Ticket.objects.select_for_update().filter(player_id=guest, match_id=match_id):
        if _seat_held(player, quick_queue.ticket_of(player)):
            _give_up(guest, match_id)
        else:
            kept = {"match_id": ticket.match_id, "size": ticket.size, "asked_at": ticket.asked_at}
            models.Ticket.objects.update_or_create(kept, player_id=player)
        ticket.delete()


def _seat_held(player: str, ticket: quick_queue.Ticket | None) -> Match | None:
    """The quick match that the player last asked for, if they are still in it."""
    if ticket and (match := log.load(ticket.match_id).match).status in UNFINISHED:
        return match if (seat := match.seat_of(player)) and not seat.resigned else None
    return None


def withdraw_hurried_offers(player: str) -> None:
    """Leave the challenges and rematches that wait for others' answers, and would then start a short clock."""

    def withdraw(draft: Draft) -> None:
        match = draft.match
        if match.status == "waiting" and match.awaited and player not in match.awaited and match.moved_by(player):
            leaving.leave(draft, player)

    if versions := quick_queue.hurried_lobbies(player, SHORT_CLOCK):
        for stored in log.load_many(versions):
            if stored.match.awaited:
                commands.change(stored.match.id, withdraw, Sender(player))


def _give_up(player: str, match_id: str) -> None:
    def leave_if_waiting(draft: Draft) -> None:
        if draft.match.status == "waiting" and draft.match.seat_of(player):
            draft.add(lobby.leave(draft.match, player, draft.secret))

    commands.change(match_id, leave_if_waiting)


def _take_seat(sender: Sender, size: int) -> Outcome:
    def sit(draft: Draft) -> None:
        seating.sit_down(draft, lobby.join(draft.match, sender.player, invited=True, chance=_chance))

    for match_id in quick_queue.waiting_for(sender.player, size):
        # Its players may have started it or left since the query.
        with suppress(refusals.Conflict, refusals.NotInvited, log.Unreadable):
            return commands.change(match_id, sit, sender)
    places = tuple(Place(number, "open") for number in range(size))
    setup = lobby.Setup(Rules(), places, "public", CLOCK, quick=True, host=None)
    return commands.create(setup, sender, then=sit)


class ShortClocks(Projection):
    """Frees the quick-match seats of players whose short clock has started elsewhere, which would start a second."""

    def follow(self, before: Match, draft: Draft, cause: str | None) -> Write | None:
        match = draft.match
        if before.started_at or not match.started_at or match.quick or len(match.members) < 2:
            return None
        if not match.clock_seconds or match.clock_seconds >= SHORT_CLOCK:
            return None
        return partial(database.after_commit, partial(stop_asking, *match.players))
