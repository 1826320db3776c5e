"""Queue a notice for each of its recipient's registered devices."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any

from django.conf import settings
from django.db import connection

from accounts.models import Device
from accounts.notices import types
from accounts.notices.models import PushDelivery
from accounts.notices.notice import Notice
from accounts.notices.push import delivering
from common import times
from common.db import sql
from common.db.chunks import batches

# SQLite limits the number of values in a statement.
_NOTICES_A_STATEMENT = 200


class Push:
    def takes(self, notice: Notice) -> bool:
        return bool(settings.PUSH) and types.declared[notice.type].pushed

    def store(self, notices: Sequence[Notice]) -> None:
        """The statement finds the devices itself and only inserts, so a move waits for no answer and for no lock."""
        for rows in batches(_rows(notices), _NOTICES_A_STATEMENT):
            values = [value for place, row in enumerate(rows) for value in (place, *row.values())]
            statement = _statement(tuple(rows[0]), len(rows), len(settings.PUSH), connection.vendor)
            sql.execute(statement, [*values, *settings.PUSH])
        delivering.queue.wake()


def _rows(notices: Sequence[Notice]) -> Iterator[sql.Row]:
    """A match that starts with a player's turn is one push to them."""
    starts, turns = ({_change(n) for n in notices if n.type == type} for type in ("match_started", "your_turn"))
    for notice in notices:
        if not (notice.type == "match_started" and _change(notice) in turns):
            starts_match = notice.type == "your_turn" and _change(notice) in starts
            yield PushDelivery.columns(notice) | {"starts_match": starts_match, "due_at": times.now()}


def _change(notice: Notice) -> tuple[object, ...]:
    return notice.recipient, notice.match, notice.version


@lru_cache(maxsize=64)
def _statement(columns: tuple[str, ...], notices: int, services: int, vendor: str) -> str:
    fields: list[Any] = [*map(PushDelivery._meta.get_field, columns)]
    casts = ["int", *(field.db_type(connection) for field in fields)]
    row = ", ".join(f"%s::{type}" if vendor == "postgresql" else "%s" for type in casts)
    return f"""
        INSERT INTO {PushDelivery._meta.db_table} ({", ".join(columns)}, device_id, queue, attempts, is_under_way)
        WITH notice (place, {", ".join(columns)}) AS (VALUES {", ".join([f"({row})"] * notices)})
        SELECT {", ".join(f"notice.{name}" for name in columns)}, device.id, device.push_queue, 0, false
        FROM notice JOIN {Device._meta.db_table} AS device ON device.player_id = notice.recipient_id
        WHERE device.push_service IN ({sql.marks(services)})
        ORDER BY notice.place
    """
