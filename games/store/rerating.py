"""Rate matches again, after one was voided or committed late, in steps too short to hold up a move.

A `Rerating` row marks where to go on. Every rating before the first mark is right, so any server can take the next
step, and a match that finishes meanwhile is reached in its turn.
"""

from collections.abc import Collection, Iterator
from contextlib import suppress
from datetime import UTC, datetime
from functools import partial
from typing import Any
from uuid import UUID

from django.db.models import Q, QuerySet, Value

from common import times
from common.db import sql
from common.runtime.jobs.kinds import NOTHING, Steps, job
from games import models
from games.store import checks, ratings, standings
from games.store.ratings import Position

BEGINNING = Position(datetime.fromtimestamp(0, UTC), UUID(int=0))
ROWS_A_STEP = 100
_ENDS = "SELECT {id}, ended_at FROM games_rating WHERE {among}"
_MARK = "INSERT INTO games_rerating (ended_at, match_id) VALUES (%s, %s) ON CONFLICT DO NOTHING"


def mark(position: Position) -> None:
    """In a transaction that has the ratings' lock."""
    sql.execute(_MARK, position)


def _marks(until: datetime) -> QuerySet[Any]:
    return models.Rerating.objects.annotate(subject=Value(NOTHING), due=Value(times.now()))


@job("rerating", due=_marks)
def rerate(subject: str) -> Steps:
    while _first_mark() and _step():
        yield


def not_following(match_ids: Collection[str]) -> Iterator[str]:
    """Those whose ratings do not follow from their players' rows before. From the first mark on, they need not yet."""
    for match_id in dict(sql.by_ids(_ENDS, "match_id", match_ids)):
        if checks.confirmed(partial(_is_wrong, match_id), ratings.lock):
            yield match_id


def _is_wrong(match_id: str) -> bool:
    if not (ends := sql.by_ids(_ENDS, "match_id", [match_id])):
        return False
    position = Position(ends[0][1], UUID(match_id))
    # An earlier row may be so damaged that nothing can be worked out from it.
    with suppress(ArithmeticError):
        if not ratings.work_out(position, len(ends), ratings.ROUNDING).wrong:
            return False
    return (first := _first_mark()) is None or position < first


def _step() -> bool:
    """Whether there is more to do."""
    with sql.transaction():
        ratings.lock()
        if (start := _first_mark()) is None:
            return False
        stretch = ratings.work_out(start, ROWS_A_STEP)
        sql.upsert(models.Rating, stretch.wrong)
        standings.add([], stretch.current)
        if (end := stretch.next) is None:
            models.Rerating.objects.all().delete()
            return False
        passed = Q(ended_at__lt=end.ended_at) | Q(ended_at=end.ended_at, match_id__lt=end.match_id)
        models.Rerating.objects.filter(passed).delete()
        mark(end)
        return True


def _first_mark() -> Position | None:
    first = models.Rerating.objects.order_by("ended_at", "match_id").values_list("ended_at", "match_id").first()
    return Position(*first) if first else None
