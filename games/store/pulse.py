"""Tell when every server, or the database, has been away or overloaded. Nobody may lose a turn to that."""

from datetime import UTC, datetime, timedelta

from django.db.models import Value
from django.db.models.functions import Greatest

from common import times
from games import models
from games.store import append

BEAT = timedelta(seconds=0.5)

# When the last outage ended, as of this process's last beat.
resumed_at = datetime.fromtimestamp(0, UTC)


def beat(tolerance: timedelta, hold: timedelta = timedelta(0)) -> datetime:
    """Show that a server can take moves, and return the time. A longer silence than `tolerance` was an outage.

    An overloaded server gives a `hold`: that counts as an outage too, which ends so far in the future.
    """
    global resumed_at
    append.check()
    first = times.now()
    pulse, _ = models.Pulse.objects.get_or_create(id=1, defaults={"beat_at": first, "resumed_at": first})
    now, row = times.now(), models.Pulse.objects.filter(id=1)
    if hold or now - pulse.beat_at >= tolerance:
        row.update(beat_at=now, resumed_at=Greatest("resumed_at", Value(now + hold)))
        pulse.resumed_at = max(pulse.resumed_at, now + hold)
    elif now - pulse.beat_at >= BEAT:
        row.update(beat_at=now)
    resumed_at = pulse.resumed_at
    return now
