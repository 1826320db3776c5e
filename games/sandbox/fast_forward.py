"""Move the server's time on, and do what would have happened meanwhile.

Time stops at each moment at which something is due, since that may start the next thing: one clock that runs out starts
another, and the end of a daily box opens the next. Periodic jobs run only where a job or the whole move ends.
"""

import threading
from datetime import datetime, timedelta

from django.db.models import Min

from common import times
from common.runtime.jobs.kinds import NOTHING, kinds, work_through
from common.runtime.jobs.models import Job
from common.runtime.jobs.worker import Outcome
from games import models
from games.live.clock import NEVER
from games.sandbox import mail
from games.services.lobby import quick_matches
from games.services.play import clocks

_SHORTEST_STEP = timedelta(milliseconds=1)
_one_at_a_time = threading.Lock()


def by(span: timedelta) -> None:
    with _one_at_a_time:
        mail.wait_for_the_queue()
        furthest = times.ahead + span
        _run_jobs()
        while times.ahead < furthest:
            next_job, next_timeout = _next_job(), _next_timeout()
            step = min(next_job, next_timeout) - times.now()
            times.ahead += min(max(step, _SHORTEST_STEP), furthest - times.ahead)
            _time_out()
            if next_job <= times.now() or times.ahead == furthest:
                _run_jobs()


def _next_timeout() -> datetime:
    due = models.Match.objects.aggregate(at=Min("due_at"))["at"]
    asked = models.Ticket.objects.aggregate(at=Min("asked_at"))["at"]
    return min(due or NEVER, asked + quick_matches.PATIENCE if asked else NEVER)


def _next_job() -> datetime:
    found = [Job.objects.exclude(subject=NOTHING).aggregate(at=Min("scheduled_at"))]
    found += [kind.without_a_job(NEVER).aggregate(at=Min("due")) for kind in kinds.values() if kind.due]
    return min((row["at"] for row in found if row["at"]), default=NEVER)


def _time_out() -> None:
    now = times.now()
    for match_id in clocks.due(now):
        clocks.lapse(match_id, now)
    for player in quick_matches.silent(now):
        quick_matches.free_seat(player, now)


def _run_jobs() -> None:
    """Also those that a worker has just begun, since the answer must wait for them. Any job may be run twice."""
    for kind in (kind for kind in kinds.values() if kind.due):
        kind.add(kind.without_a_job(times.now()).values_list("subject", flat=True))
    for row in Job.objects.filter(scheduled_at__lte=times.now()).order_by("scheduled_at"):
        kind, began = kinds[row.kind], times.now()
        work_through(kind.steps(row.subject))
        kind.settle([Outcome(row, True, kind.next_run(row, began))])
