"""Matches' records, for a studio. A board holds its contest's dice, so it stays hidden until the contest is over."""

from collections.abc import Iterator
from datetime import datetime
from itertools import chain

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.db.models.functions import Coalesce

from common import times
from common.api.parsing import Json
from common.db.chunks import pages_of
from common.errors import NotFound
from games import models
from games.contests import hosting
from games.contests.models import Board
from games.engine.events import MatchCancelled, MatchFinished, MatchVoided
from games.engine.state import UNFINISHED
from games.services import queries
from games.store import log

_ENDINGS = [event.type for event in (MatchFinished, MatchCancelled, MatchVoided)]


def of(match_id: str) -> Json:
    match = log.load(match_id).match
    if match.contest and not hosting.find(match.contest.id).is_over:
        raise NotFound
    return queries.record(match)


def ended(since: datetime | None) -> QuerySet[models.Match]:
    """With `since`, only those that ended or were voided from then on. A board ends when its contest does."""
    boards = Board.objects.alias(over_at=Coalesce("contest__cancelled_at", "contest__ends_at")).values("match_id")
    rows = models.Match.objects.exclude(status__in=UNFINISHED).exclude(id__in=boards.filter(over_at__gt=times.now()))
    if since is None:
        return rows
    endings = models.Event.objects.filter(match_id=OuterRef("id"), type__in=_ENDINGS, at__gte=since)
    return rows.filter(Q(Exists(endings), updated_at__gte=since) | Q(id__in=boards.filter(over_at__gte=since)))


def stream(rows: QuerySet[models.Match], unreadable: list[str]) -> Iterator[Json]:
    """Oldest first."""
    return chain.from_iterable(queries.records_in_batches(pages_of(rows, "created_at", "id"), unreadable))
