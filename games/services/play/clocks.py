"""What time alone does to a match: timeouts and expiry."""

from collections.abc import Collection
from datetime import datetime

from django.db.models import Q

from games import models
from games.engine import decide
from games.engine.draft import Draft
from games.engine.state import LONGEST_FRESH_CLOCK
from games.services import commands
from games.services.updates import Outcome
from games.store import heartbeat

BATCH = 200


def due(now: datetime, skipping: Collection[str] = ()) -> list[str]:
    """The matches whose time has come, longest overdue first."""
    rows = models.Match.objects.filter(due_at__lte=now).exclude(id__in=skipping)
    if (up_for := (now - heartbeat.resumed_at).total_seconds()) < LONGEST_FRESH_CLOCK:
        rows = rows.filter(Q(clock_seconds=None) | Q(clock_seconds__lte=int(up_for)))
    return [str(match_id) for match_id in rows.order_by("due_at").values_list("id", flat=True)[:BATCH]]


def lapse(match_id: str, now: datetime) -> Outcome:
    """Does nothing if a move, or another server, has got there first."""

    def if_due(draft: Draft) -> None:
        due_at = draft.match.deadline_after(heartbeat.resumed_at) or draft.match.due_at
        if due_at and due_at <= now:
            draft.at = max(draft.at, now)
            draft.add(decide.lapse(draft.match, draft.secret))

    return commands.change(match_id, if_due)
