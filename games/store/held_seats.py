"""The rows by which held seats are found, while their match waits.

The first release makes and changes rematch offers without writing these. A match's `holds_version` then differs from
its version, which is to say that it lags: its log is asked in their place, until a chore has caught up.
"""

from collections.abc import Sequence
from datetime import timedelta
from uuid import UUID

from django.db import transaction
from django.db.models import BooleanField, Exists, OuterRef, Q, QuerySet
from django.db.models.expressions import RawSQL

from common.db import sql
from common.db.sql import Row
from games import models
from games.engine.events import RematchCreated
from games.engine.state import Match
from games.store import log

COLUMNS = ("all_held", "holds_version")
# `LAGGING`, spelled out: SQLite uses a partial index only if the query repeats its condition, without parameters.
_LAGGING = RawSQL("NOT (holds_version = (CASE WHEN status = 'waiting' THEN version ELSE 0 END))", [], BooleanField())
_CLOCK_SKEW = timedelta(minutes=10)


def columns(match: Match) -> Row:
    """Of the match's own row."""
    return {"all_held": match.all_held, "holds_version": match.version if match.status == "waiting" else 0}


def rows(match: Match) -> list[Row]:
    held = [seat for seat in match.free_seats if seat.held_for] if match.status == "waiting" else []
    return [{"match_id": UUID(match.id), "player_id": UUID(seat.held_for), "seat": seat.number} for seat in held]


def write(match: Match) -> None:
    """With the match's row locked."""
    sql.execute("DELETE FROM games_heldseat WHERE match_id = %s", [UUID(match.id)])
    sql.insert(models.HeldSeat, rows(match))


def lagging() -> QuerySet[models.Match]:
    return models.Match.objects.filter(_LAGGING)


@transaction.atomic
def catch_up(match: Match) -> None:
    """Unless it has changed again."""
    if models.Match.objects.filter(id=match.id, version=match.version).update(**columns(match)):
        write(match)


def awaiting(player: str) -> QuerySet[models.Match]:
    """The waiting matches that hold a seat for the player."""
    offers = _lagging_offers()
    found = Q(id__in=models.HeldSeat.objects.filter(player_id=player).values("match_id"))
    taken = [offer for offer in offers if offer.seat_of(player)]
    held = [offer for offer in offers if player in offer.awaited]
    return models.Match.objects.filter((found & ~_among(taken)) | _among(held), status="waiting")


def is_rematch(match: Match) -> bool:
    """Only the log of the match before says so. The host was in that one too, and the offer changed it."""
    if match.host is None:
        return False
    earlier = models.Participant.objects.filter(player_id=match.host, changed_at__gte=match.created_at - _CLOCK_SKEW)
    links = models.Event.objects.filter(match_id__in=earlier.values("match_id"), type=RematchCreated.type)
    return links.filter(data__match=match.id).exists()


def _lagging_offers() -> list[Match]:
    holds_seats = Exists(models.Event.objects.filter(match_id=OuterRef("id"), seq=1, data__has_key="held"))
    # The status is looked at here, so that no database prefers the index of all waiting matches.
    found = lagging().filter(holds_seats).values_list("id", "status", "version")
    versions = {str(match_id): version for match_id, status, version in found if status == "waiting"}
    return [stored.match for stored in log.load_many(versions)] if versions else []


def _among(matches: Sequence[Match]) -> Q:
    return Q(id__in=[match.id for match in matches])
