"""A player's friends, with what each is up to."""

from collections.abc import Sequence
from datetime import datetime

from django.db.models import Exists, IntegerField, Max, OuterRef, Q
from django.db.models.fields.json import KT
from django.db.models.functions import Cast

from accounts import present as accounts
from accounts.models import Device, Friendship, FriendState
from accounts.services.auth.devices import LAST_SEEN_STEP
from common.times import stamp
from games import models
from games.engine.events import Json, SeatResigned


def show(rows: Sequence[Friendship]) -> list[Json]:
    friends = [row.other_id for row in rows if row.state == FriendState.FRIEND]
    seen = dict(Device.objects.filter(player_id__in=friends).values_list("player_id").annotate(Max("last_seen")))
    seated = models.Participant.objects.filter(player_id__in=friends, status="playing", seat__isnull=False)
    playing = seated.filter(_has_not_resigned(), match__visibility="public")
    # Each one's newest comes last.
    matches = dict(playing.order_by("created_at").values_list("player_id", "match_id"))
    return [
        {
            "player": accounts.public(row.other),
            "state": row.state,
            "since": stamp(row.since),
            "last_seen": _roughly(seen[row.other_id]) if row.other_id in seen else None,
            "match": str(matches[row.other_id]) if row.other_id in matches else None,
        }
        for row in rows
    ]


def _has_not_resigned() -> Q:
    """Only a match of more than two goes on after that, so no other's log is read."""
    events = models.Event.objects.filter(match_id=OuterRef("match_id"), type=SeatResigned.type)
    own = events.alias(seat=Cast(KT("data__seat"), IntegerField())).filter(seat=OuterRef("seat"))
    return Q(match__seats__lte=2) | Q(~Exists(own))


def _roughly(moment: datetime) -> str:
    return stamp(moment - (moment - moment.replace(minute=0, second=0, microsecond=0)) % LAST_SEEN_STEP)
