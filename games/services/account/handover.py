"""Hand a merged guest's matches to the player, each in a transaction of its own, on the path of a move."""

import math
import time
from collections.abc import Callable
from contextlib import suppress
from datetime import timedelta
from itertools import chain

from django.db import transaction
from django.db.models import Q

from common import times
from common.db.chunks import batches
from common.runtime import tasks
from games import models
from games.engine import decide
from games.engine.draft import Draft
from games.engine.events import PlayerMerged, RematchCreated
from games.engine.state import UNFINISHED, Match
from games.services import commands, queries
from games.services.account import deletion
from games.services.lobby import leaving, quick_matches
from games.store import log

# For how long the same call gets the same answer.
REMEMBERED = timedelta(days=1)
# Each is given a match, the guest and the player, and says whether the match must stay the guest's.
stays_apart: list[Callable[[Match, str, str], bool]] = []


def rehearse(guest: str, player: str) -> None:
    """Refuse, before anything has changed, if this server could not hand every match over."""
    for rows in batches(chain(queries.awaiting(guest), (row.match for row in queries.participations(guest, None)))):
        if len(queries.matches_of(rows)) < len(rows):
            raise log.Unreadable


def carry_on(merge: models.Merge, seconds: float = math.inf) -> None:
    """A match that cannot be read stays the guest's, and the merge stays open for a server that can read it."""
    give_up, unreadable = time.monotonic() + seconds, False
    for match_id in _matches_left(merge):
        if time.monotonic() > give_up:
            return
        try:
            _hand_over(str(merge.guest_id), match_id)
        except log.Unreadable:
            unreadable = True
    if unreadable:
        raise log.Unreadable
    models.Merge.objects.filter(pk=merge.pk, ended_at=None).update(ended_at=times.now())


def finish_merges() -> None:
    """Those that were cut off, and those that a request of the guest's may have raced."""
    now = times.now()
    for merge in models.Merge.objects.filter(Q(ended_at=None) | Q(began_at__gte=now - deletion.RACING)):
        with (
            tasks.surviving(f"Finishing the merge of {merge.guest_id}"),
            suppress(log.Unreadable),
        ):
            carry_on(merge, seconds=2)
    models.Merge.objects.filter(ended_at__lte=now - REMEMBERED).delete()


def _matches_left(merge: models.Merge) -> list[str]:
    """The unfinished come first, since someone may be waiting for a move."""
    left = models.Participant.objects.filter(player_id=merge.guest_id)
    if merge.ended_at:
        # The older ones hold both players.
        left = left.filter(changed_at__gte=merge.began_at - deletion.RACING)
    rows = sorted(left.values_list("match_id", "status"), key=lambda row: row[1] not in UNFINISHED)
    held = queries.awaiting(str(merge.guest_id)).values_list("id", flat=True)
    return [*map(str, held), *(str(match_id) for match_id, _ in rows)]


def _hand_over(guest: str, match_id: str) -> None:
    is_quick = log.load(match_id).match.quick  # A long replay is done here, under no lock.
    with transaction.atomic():
        # Calls and chores take turns at this lock. There is no row if the player has been erased since.
        if (merge := models.Merge.objects.select_for_update().filter(guest_id=guest).first()) is None:
            return
        if is_quick:
            quick_matches.pass_ticket(guest, str(merge.player_id), match_id)
        match = _merge_in(match_id, merge)
        if guest in match.members:
            deletion.erase_beside(models.Participant.objects.filter(match_id=match_id, player_id=guest))
        # No row lists the held seats of a cancelled offer, which the match still points to.
        for offer in _offers_after(match):
            if guest in log.load(offer).match.awaited:
                _merge_in(offer, merge)
        merge.save(update_fields=["matches"])


def _merge_in(match_id: str, merge: models.Merge) -> Match:
    """A match that holds both is left by the guest, as by any erased player."""
    guest, player = str(merge.guest_id), str(merge.player_id)

    def merge_or_quit(draft: Draft) -> None:
        if not any(must_stay(draft.match, guest, player) for must_stay in stays_apart):
            draft.add(decide.merge(draft.match, guest, player))
        leaving.quit_match(draft, guest)

    outcome = commands.change(match_id, merge_or_quit)
    merge.matches += sum(isinstance(entry.event, PlayerMerged) for entry in outcome.entries)
    return outcome.match


def _offers_after(match: Match) -> list[str]:
    entries = queries.history(match) if match.rematch else []
    return [event.match for _, _, event in entries if isinstance(event, RematchCreated)]
