"""Tell when every server, or the database, has been away or overloaded. Nobody may lose a turn to that."""

from datetime import UTC, datetime, timedelta
from typing import NamedTuple

from django.conf import settings

from common import times
from common.db import sql
from games import models

EVERY = timedelta(seconds=0.5)
# A stored time that is further ahead than this came from a wrong clock, and must not stop ours until then.
AHEAD = timedelta(minutes=1)
_LONG_AGO = datetime.fromtimestamp(0, UTC)

# When the last outage ended, as of this process's last beat.
resumed_at = _LONG_AGO

# This is all that an idle server asks. SQLite needs to be told the types of what it returns.
_BEAT = """
UPDATE games_pulse SET
    resumed_at = CASE WHEN beat_at <= %s OR resumed_at > %s THEN %s ELSE resumed_at END,
    beat_at = %s, held_until = COALESCE(%s, CASE WHEN held_until <= %s THEN held_until END)
WHERE id = 1 RETURNING
    resumed_at AS "resumed [datetime]", held_until AS "paused [datetime]",
    (SELECT min(due_at) FROM games_match WHERE due_at IS NOT NULL) AS "due [datetime]",
    (SELECT min(asked_at) FROM games_ticket) AS "asked [datetime]"
"""


class Beat(NamedTuple):
    at: datetime
    paused_until: datetime | None
    first_due: datetime | None  # of any match
    first_asked: datetime | None  # by anyone who waits for a quick match


def beat(tolerance: timedelta, pause: timedelta = timedelta(0)) -> Beat:
    """Show that a server can take moves. A longer silence than `tolerance` was an outage.

    An overloaded server gives a `pause`: for that long, no server lets a clock run out.
    """
    global resumed_at
    now = times.now()
    if settings.SANDBOX:  # Its time jumps, which is no outage.
        tolerance = now - _LONG_AGO
    values = [now - tolerance, now + AHEAD, now, now, now + pause if pause else None, now + AHEAD]
    while not (rows := sql.run(_BEAT, values)):
        models.Heartbeat.objects.get_or_create(id=1, defaults={"beat_at": now, "resumed_at": now})
    resumed_at, *rest = rows[0]
    return Beat(now, *rest)
