"""Tell when every server, or the database, has been away or overloaded. Nobody may lose a turn to that."""

from datetime import UTC, datetime, timedelta

from common import times
from games import models
from games.store import append

BEAT = timedelta(seconds=0.5)

# When the last outage ended, as of this process's last beat.
resumed_at = datetime.fromtimestamp(0, UTC)
paused_until: datetime | None = None


def beat(tolerance: timedelta, pause: timedelta = timedelta(0)) -> datetime:
    """Show that a server can take moves, and return the time. A longer silence than `tolerance` was an outage.

    An overloaded server gives a `pause`: for that long, no server lets a clock run out.
    """
    global resumed_at, paused_until
    append.check()
    first = times.now()
    heartbeat, _ = models.Heartbeat.objects.get_or_create(id=1, defaults={"beat_at": first, "resumed_at": first})
    now = times.now()
    changes = {"paused_until": now + pause} if pause else {}
    if now - heartbeat.beat_at >= tolerance:
        changes["resumed_at"] = now
    if changes or now - heartbeat.beat_at >= BEAT:
        models.Heartbeat.objects.filter(id=1).update(beat_at=now, **changes)
    resumed_at, paused_until = (
        changes.get("resumed_at", heartbeat.resumed_at),
        changes.get("paused_until", heartbeat.paused_until),
    )
    return now
