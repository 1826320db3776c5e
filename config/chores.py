"""Work that nobody waits for. Every server does it, and none of it minds being done twice."""

from collections.abc import Callable
from functools import partial, update_wrapper

from django.conf import settings

from accounts.services import erasure, mail
from common import lanes, tasks
from games.services import departures, notifications
from games.store import rerating, standings


def rerate() -> None:
    """For a short while, so that the other chores get their turn."""
    rerating.carry_on(seconds=5)


# The seconds between runs.
SCHEDULE: dict[Callable[[], None], int] = {
    departures.finish_deletions: 60,
    rerate: 1,
    standings.refresh: 5,
    departures.remove_idle_guests: 3600,
    erasure.drop_expired_tokens: 3600,
}


def start() -> None:
    mail.courier.start()
    if settings.WEBHOOK_URL:
        notifications.courier.start()
    # Each has a loop of its own, so that one which fails skips no other.
    for chore, seconds in SCHEDULE.items():
        tasks.every(seconds, update_wrapper(partial(lanes.run, chore, lane=lanes.CHORES), chore))
