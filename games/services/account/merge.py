"""Merge a guest into an account.

One transaction settles it: it writes a `Merge` row and erases the guest, who can then neither register nor go to
a second account. A job then moves the matches, each in a transaction of its own.
"""

from collections.abc import Callable, Iterable
from datetime import datetime, timedelta
from functools import partial
from typing import Any
from uuid import UUID

from django.db import transaction
from django.db.models import F, Q, QuerySet

from accounts import data_registry, signals, store
from accounts.models import Block, Player
from accounts.services import erasure, profile
from accounts.services.auth import passwords
from accounts.services.auth.devices import Caller
from accounts.services.auth.tokens import hash_token
from common import limits, times
from common.errors import Invalid, gettext_noop
from common.runtime.jobs.kinds import RERUNS, Steps, delete_in_steps, each, job, periodic
from games import models
from games.engine import decide
from games.engine.draft import Draft
from games.engine.events import PlayerMerged, RematchCreated
from games.engine.state import UNFINISHED, Match
from games.services import commands, queries
from games.services.account import bans, blocks, deletion, sign_outs
from games.services.lobby import leaving, quick_matches
from games.store import log

# For how long the same call gets the same answer.
REMEMBERED = timedelta(days=1)

# Each is given some matches' ids, the guest and the player, and lists the contest boards that stay the guest's.
boards_that_stay: list[Callable[[Iterable[Any], str, str], list[UUID]]] = []


class NotAGuest(Invalid):
    def __init__(self) -> None:
        super().__init__({"token": [gettext_noop("This is not the token of another guest who can be merged.")]})


def merge(caller: Caller, token: str, password: str | None = None) -> int:
    """Return how many matches become the caller's. Those of a long history may still be on their way."""
    limits.MERGES.hit(caller.player)
    mine = models.Merge.objects.filter(token_hash=hash_token(token), player_id=caller.player)
    try:
        _begin(caller, hash_token(token), password)
    except Invalid:
        # Asked only now, so that the same call cannot end the token between a look and the try.
        if not mine.exists():
            raise
    for begun in mine.filter(ended_at=None):
        move_matches.run_briefly(begun.guest_id)
    count = _count(mine)
    # The row is gone if the caller has been erased meanwhile.
    profile.player_of(caller)
    return count


def _begin(caller: Caller, token_hash: str, password: str | None) -> None:
    checked = _guest_with(token_hash, caller)
    passwords.require_password(checked, password)
    with transaction.atomic():
        store.lock([str(checked.id), caller.player])
        player, guest = profile.player_of(caller, lock=True), _guest_with(token_hash, caller)
        if guest.password != checked.password:
            raise passwords.WrongPassword
        models.Merge.objects.create(guest_id=guest.id, player_id=player.id, token_hash=token_hash, began_at=times.now())
        data_registry.merge(guest, player)
        erasure.erase(str(guest.id))
        move_matches.schedule(guest.id)
        signals.merged.send(Player, guest=str(guest.id), player=caller.player)


def _guest_with(token_hash: str, caller: Caller) -> Player:
    owner = store.owner_of(token_hash)
    guest = Player.objects.filter(id=owner.player, is_guest=True).first() if owner else None
    if guest is None or guest.is_banned or str(guest.id) == caller.player:
        raise NotAGuest
    return guest


@transaction.atomic
def _count(merges: QuerySet[models.Merge]) -> int:
    """The first answer is stored, so that a repeat gets the same one."""
    if (row := merges.select_for_update().first()) is None:
        return 0
    if row.answer is None:
        row.answer = row.matches + (0 if row.ended_at else _yet_to_move(str(row.guest_id), str(row.player_id)))
        row.save(update_fields=["answer"])
    return row.answer


def _yet_to_move(guest: str, player: str) -> int:
    def ids_in(table: Any, who: str) -> QuerySet[Any]:
        return table.objects.filter(player=who).values_list("match_id", flat=True)

    guests, own = ({*ids_in(models.Participant, who), *ids_in(models.HeldSeat, who)} for who in (guest, player))
    offers = models.Rematch.objects.filter(follows_id__in=ids_in(models.Participant, guest)).values("match_id")
    for offer in queries.matches_of([*models.Match.objects.filter(id__in=offers, status="cancelled")]):
        if guest in offer.awaited and player not in offer.people:
            guests.add(UUID(offer.id))
    boards = (among(ids_in(models.Participant, guest), guest, player) for among in boards_that_stay)
    return len(guests.difference(own, *boards))


def _unfinished_merges(until: datetime) -> QuerySet[Any]:
    return models.Merge.objects.filter(ended_at=None).annotate(subject=F("guest_id"), due=F("began_at"))


@job("merge", due=_unfinished_merges)
def move_matches(guest: str) -> Steps:
    """A match that this server cannot read stays the guest's, and the job fails until a server can read it."""
    for row in models.Merge.objects.filter(guest_id=guest):
        if row.ended_at:
            # A request of the guest's that raced the merge may have left a row behind.
            erasure.erase(guest)
        yield from each(_matches_left(row), partial(_move, guest))
        # The player's own jobs may have run before these matches came.
        yield from bans.remove_from_matches.steps(row.player_id)
        yield from sign_outs.leave_lobbies.steps(row.player_id)
        yield from blocks.part(Block.objects.filter(Q(blocker=row.player_id) | Q(blocked=row.player_id)))
        models.Merge.objects.filter(guest_id=guest, ended_at=None).update(ended_at=times.now())


@periodic("old_merges", every=timedelta(hours=1))
def forget_old_merges() -> Steps:
    return delete_in_steps(models.Merge.objects.filter(ended_at__lte=times.now() - REMEMBERED))


def _matches_left(row: models.Merge) -> list[str]:
    """The unfinished come first, since someone may be waiting for a move, and then the newest."""
    left = models.Participant.objects.filter(player_id=row.guest_id).order_by("-created_at")
    if row.ended_at:
        # The older ones hold both players.
        left = left.filter(changed_at__gte=row.began_at - RERUNS[-1])
    found = sorted(left.values_list("match_id", "status"), key=lambda one: one[1] not in UNFINISHED)
    held = queries.awaiting(str(row.guest_id)).values_list("id", flat=True)
    return [*map(str, held), *(str(match_id) for match_id, _ in found)]


def _move(guest: str, match_id: str) -> None:
    is_quick = log.load(match_id).match.quick  # A long replay is done here, under no lock.
    with transaction.atomic():
        # Requests and workers take turns at this lock. There is no row if the player has been erased since.
        if (row := models.Merge.objects.select_for_update().filter(guest_id=guest).first()) is None:
            return
        if is_quick:
            quick_matches.pass_ticket(guest, str(row.player_id), match_id)
        match = _merge_in(match_id, row)
        if guest in match.members:
            deletion.erase_beside_the_log(models.Participant.objects.filter(match_id=match_id, player_id=guest))
        # No row lists the held seats of a cancelled offer, which the match still points to.
        for offer in _offers_after(match):
            if guest in log.load(offer).match.awaited:
                _merge_in(offer, row)
        row.save(update_fields=["matches"])


def _merge_in(match_id: str, row: models.Merge) -> Match:
    """A match that holds both is left by the guest, as by any erased player."""
    guest, player = str(row.guest_id), str(row.player_id)

    def merge_or_quit(draft: Draft) -> None:
        if not (draft.match.contest and any(among([match_id], guest, player) for among in boards_that_stay)):
            draft.add(decide.merge(draft.match, guest, player))
        leaving.quit_match(draft, guest)

    outcome = commands.change(match_id, merge_or_quit)
    row.matches += sum(isinstance(entry.event, PlayerMerged) for entry in outcome.entries)
    return outcome.match


def _offers_after(match: Match) -> list[str]:
    entries = queries.history(match) if match.rematch else []
    return [event.match for _, _, event in entries if isinstance(event, RematchCreated)]
