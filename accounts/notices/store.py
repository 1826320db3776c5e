"""The hand-written SQL for notices. Writing only inserts, so a move waits for no answer and for no lock."""

from collections.abc import Collection, Iterable, Sequence
from datetime import datetime
from functools import lru_cache
from typing import Any, NamedTuple
from uuid import UUID

from django.db import connection

from accounts.models import Block, Device, Player
from accounts.notices.models import StoredNotice
from accounts.notices.notice import Notice
from common.api.paging import Place
from common.db import sql
from common.db.chunks import batches

# SQLite limits the number of values in a statement.
_ROWS_A_STATEMENT = 200
_ENTRIES = """
SELECT id, is_read, outcome, type, created_at, player_id, match_id, contest_id, detail, version
FROM notices_inboxentry WHERE recipient_id = %s AND
"""
_OLDER = "created_at > %s AND (created_at, id) < (%s, %s) ORDER BY created_at DESC, id DESC LIMIT %s"
_UNREAD = """
SELECT COUNT(*) FROM notices_inboxentry WHERE recipient_id = %s AND created_at > %s AND NOT is_read AND outcome = ''
"""
_ARRIVALS = "SELECT {id}, id FROM notices_inboxentry WHERE {among} AND created_at >= %s"


class Entry(NamedTuple):
    """An `InboxEntry`, without the cost of a model."""

    id: str
    is_read: bool
    outcome: str
    notice: Notice


def page(player: str, since: datetime, last: Place, most: int) -> list[Entry]:
    return _entries(player, _OLDER, since, *last, most)


def some(player: str, ids: Collection[str]) -> list[Entry]:
    """Oldest first."""
    wanted, listed = sql.among("id", ids)
    return _entries(player, f"{wanted} ORDER BY created_at, id", listed)


def _entries(player: str, which: str, *values: Any) -> list[Entry]:
    found = []
    for id, is_read, outcome, type, at, *about, detail, version in sql.run(_ENTRIES + which, [UUID(player), *values]):
        notice = Notice._make([type, player, at, *(one and sql.as_id(one) for one in about), detail, version])
        found.append(Entry(sql.as_id(id), is_read, outcome, notice))
    return found


def count_unread(player: str, since: datetime) -> int:
    return sql.run(_UNREAD, [UUID(player), since])[0][0]


def arrivals(players: Collection[str], since: datetime) -> list[tuple[str, str]]:
    """As (player, notice id)."""
    return [(player, sql.as_id(entry)) for player, entry in sql.by_ids(_ARRIVALS, "recipient_id", players, since)]


def insert(model: type[StoredNotice], rows: Iterable[sql.Row], push_services: Sequence[str] = ()) -> None:
    """Store the rows in order, given by field name, except those to erased players, whom a match may still count.

    A notice does not name a player whom its recipient has blocked, since a name can be made into a message.
    With `push_services`, store each once for every device that its recipient has registered with one of them.
    """
    for batch in batches(rows, _ROWS_A_STATEMENT):
        values = [value for place, row in enumerate(batch) for value in (place, *row.values())]
        statement = _statement(model, tuple(batch[0]), len(batch), len(push_services), connection.vendor)
        sql.execute(statement, [*values, *push_services])


@lru_cache(maxsize=256)
def _statement(model: Any, names: tuple[str, ...], rows: int, services: int, vendor: str) -> str:
    fields = [*map(model._meta.get_field, names)]
    casts = ["int", *(field.db_type(connection) for field in fields)]
    row = ", ".join(f"%s::{type}" if vendor == "postgresql" else "%s" for type in casts)
    columns, devices = {field.column: f"notice.{field.name}" for field in fields}, ""
    columns[model._meta.get_field("player_id").column] = f"""CASE WHEN NOT EXISTS (
        SELECT 1 FROM {Block._meta.db_table} WHERE blocker_id = notice.recipient_id AND blocked_id = notice.player_id
    ) THEN notice.player_id END"""
    if services:
        columns |= {"device_id": "device.id", "queue": "device.push_queue"}
        devices = f"""JOIN {Device._meta.db_table} AS device
            ON device.player_id = notice.recipient_id AND device.push_service IN ({sql.marks(services)})"""
    return f"""
        INSERT INTO {model._meta.db_table} ({", ".join(columns)})
        WITH notice (place, {", ".join(names)}) AS (VALUES {", ".join([f"({row})"] * rows)})
        SELECT {", ".join(columns.values())} FROM notice {devices}
        JOIN {Player._meta.db_table} AS player ON player.id = notice.recipient_id AND player.deleted_at IS NULL
        ORDER BY notice.place
    """
