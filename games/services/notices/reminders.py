"""Warn a player whose long clock is running out. A move writes nothing for this: a job looks at the deadlines."""

from contextlib import suppress
from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import DurationField, Exists, ExpressionWrapper, F, OuterRef

from accounts.notices import dispatch
from accounts.notices.notice import Notice
from common import times
from common.runtime import tasks
from common.runtime.jobs.kinds import Steps, periodic
from games import models
from games.engine.state import Match
from games.models.derived import LONG_CLOCK
from games.services.notices import match_notices
from games.store import log


@periodic("reminders", every=timedelta(seconds=30))
def warn_of_low_clocks() -> Steps:
    now = times.now()
    if not dispatch.wanted([Notice("clock_low", "", now)]):
        return
    models.Reminder.objects.filter(deadline__lt=now).delete()
    quarter = ExpressionWrapper(F("clock_seconds") * timedelta(seconds=0.25), DurationField())
    warned = models.Reminder.objects.filter(match_id=OuterRef("id"), deadline=OuterRef("due_at"))
    low = models.Match.objects.filter(LONG_CLOCK, ~Exists(warned), due_at__gt=now, due_at__lte=now + quarter)
    for match_id, due_at in [*low.order_by("due_at").values_list("id", "due_at")]:
        with tasks.surviving(f"Warning of the clock in {match_id}"), suppress(log.Unreadable):
            if due_at and (match := log.load(str(match_id)).match).deadline == due_at:
                _warn(match, due_at)
        yield


@transaction.atomic
def _warn(match: Match, deadline: datetime) -> None:
    """Once for each deadline."""
    if models.Reminder.objects.get_or_create(match_id=match.id, deadline=deadline)[1]:
        notice = match_notices.about(match, "clock_low", match_notices.mover_of(match))
        dispatch.post([notice._replace(at=times.now())])
