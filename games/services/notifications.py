"""Tell the operator's relay whom to send a push message. The rows are written with the move, and sent after it."""

from collections.abc import Iterator
from functools import partial
from uuid import UUID

from django.conf import settings

from common import ids, sql, times
from common.sql import Row
from games import models
from games.engine.draft import Draft
from games.engine.state import Match
from games.services.webhook import courier as courier
from games.store.projections import Projection, Write


class Notifications(Projection):
    def follow(self, before: Match, draft: Draft, cause: str | None) -> Write | None:
        rows = for_change(before, draft.match, cause)
        return partial(sql.insert, models.Notification, rows) if rows else None


def for_change(before: Match, after: Match, cause: str | None) -> list[Row]:
    if not settings.WEBHOOK_URL:
        return []
    now = times.now()
    return [
        {"id": UUID(ids.ordered_id()), "type": kind, "match_id": UUID(match_id), "player_id": UUID(player)}
        | {"created_at": now, "due_at": now, "attempts": 0}
        for kind, match_id, player in _news(before, after)
        if player != cause
    ]


def _news(before: Match, after: Match) -> Iterator[tuple[str, str, str]]:
    if after.started_at and not before.started_at:
        yield from (("match_started", after.id, member) for member in after.members)
    if after.turn and (before.turn is None or (before.round, before.turn.seat) != (after.round, after.turn.seat)):
        yield "your_turn", after.id, after.seat(after.turn.seat).player or str(after.host)
    if after.rematch and after.rematch != before.rematch:
        yield from (("rematch_created", after.rematch, member) for member in after.members)
