"""Store the feed's entries, and read them in one order.

An entry's id cannot give that order: on PostgreSQL, id 8 may be committed before id 7, and a reader who had passed 8
would never see 7. So an entry is stored with no position. A reader then numbers those that are committed, under a
lock, and whatever commits later gets a later position.

A restored database gives out the same positions again. So a cursor holds its entry's random mark too, and works only
while that very entry is there.
"""

import secrets
from datetime import datetime, timedelta
from itertools import takewhile
from typing import Any, NamedTuple, Self

import orjson
from django.db import transaction
from django.utils.translation import gettext_noop

from common import times
from common.api.parsing import Json
from common.db import commits, locks, sql
from common.errors import Problem
from common.runtime.jobs.kinds import Steps, periodic
from games.studio.models import FeedEntry

KEPT = timedelta(days=30)
PAGE = 1000

_FROM = "SELECT position, mark, type, at, data FROM studio_feedentry WHERE position >= %s ORDER BY position LIMIT %s"
_OLDEST_UNNUMBERED = "SELECT at FROM studio_feedentry WHERE position IS NULL ORDER BY id LIMIT 1"
_NUMBER = """
UPDATE studio_feedentry SET position = numbered.position, mark = %s FROM (
    SELECT id, row_number() OVER (ORDER BY id)
        + (SELECT coalesce(max(position), 0) FROM studio_feedentry WHERE position IS NOT NULL) AS position
    FROM (SELECT id FROM studio_feedentry WHERE position IS NULL ORDER BY id LIMIT %s) AS oldest
) AS numbered WHERE studio_feedentry.id = numbered.id
"""


class CursorExpired(Problem):
    status, code = 410, "cursor_expired"
    title = gettext_noop("Cursor expired")
    detail = gettext_noop(
        "The feed cannot go on from this cursor: it is too old, or the server was restored from a backup. Start afresh."
    )


class Cursor(NamedTuple):
    position: int
    mark: int

    def __str__(self) -> str:
        return f"{self.position}-{self.mark:x}"

    @classmethod
    def read(cls, text: str) -> Self:
        position, mark = text.split("-")
        return cls(int(position), int(mark, 16))


CURSOR_PATTERN = "[0-9]{1,18}-[0-9a-f]{1,15}"
# Before the first entry that there ever was.
BEGINNING = Cursor(0, 0)


def add(type: str, data: Json, at: datetime | None = None) -> None:
    """In the transaction that stores its cause."""
    sql.insert(FeedEntry, [{"type": type, "at": at or times.now(), "data": orjson.dumps(data).decode()}])


def read(after: Cursor | None, limit: int) -> Json:
    start, rows = _following(after, limit)
    if len(rows) < limit and sql.run(_OLDEST_UNNUMBERED):
        _number_some()
        start, rows = _following(after, limit)
    results = [
        {"cursor": str(Cursor(position, mark)), "type": type, "at": times.stamp(at), "data": orjson.Fragment(data)}
        for position, mark, type, at, data in rows
    ]
    return {"results": results, "cursor": results[-1]["cursor"] if results else str(start)}


def _following(after: Cursor | None, limit: int) -> tuple[Cursor, list[Any]]:
    """Return where the page starts, and its rows. One query reads both, so none can expire in between."""
    rows = sql.run(_FROM, [after.position if after else 0, limit + 1])
    first = Cursor(*rows[0][:2]) if rows else None
    first_has_expired = bool(rows) and not rows[0][2]
    if first and (first == after or (after is None and first_has_expired)):
        return first, rows[1:]
    if after in (None, BEGINNING) and not first_has_expired:
        return BEGINNING, rows[:limit]
    raise CursorExpired


def _number_some() -> None:
    with commits.safe_to_repeat(), sql.transaction():
        locks.for_transaction("feed")
        sql.execute(_NUMBER, [secrets.randbits(60), PAGE])


@periodic("old_feed_entries", every=timedelta(hours=1))
def drop_old() -> Steps:
    """Entries go in the feed's order, so that what is left has no gap. Those that nobody read are numbered first."""
    long_ago = times.now() - KEPT
    while any(at <= long_ago for (at,) in sql.run(_OLDEST_UNNUMBERED)):
        _number_some()
        yield
    while _drop_some(long_ago):
        yield


@transaction.atomic
def _drop_some(long_ago: datetime) -> bool:
    locks.for_transaction("feed")
    old = [*takewhile(lambda row: row[3] <= long_ago, sql.run(_FROM, [0, PAGE]))]
    if not old or not old[-1][2]:
        return False
    FeedEntry.objects.filter(position__lt=old[-1][0]).delete()
    FeedEntry.objects.filter(position=old[-1][0]).update(type="", data="")
    return True
