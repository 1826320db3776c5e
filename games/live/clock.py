"""The loop that ends turns and waits on time. Every server runs it, and the log settles who was first."""

import asyncio
import logging
import math
import time
from collections.abc import Callable
from datetime import datetime, timedelta
from typing import Any

from django.conf import settings
from django.db import connection

from common import times
from common.db.database import OUTAGES
from common.errors import Overloaded, Unavailable
from common.runtime import lanes, tasks
from games.live.hub import hub
from games.services.lobby import quick_matches
from games.services.play import clocks
from games.store import heartbeat
from games.store.log import Unreadable

log = logging.getLogger(__name__)
TICK_SECONDS = 0.25
# A heartbeat that is silent for this long means that no server was up.
OUTAGE = timedelta(seconds=3)
# PostgreSQL counts as down once it has taken this long over a tick.
HANG_SECONDS = 3
RETRY_SECONDS = 10
# Another server may have a move that came in time. Within this long it has stored it, or has paused all the clocks.
GRACE = timedelta(seconds=0.6)
# A player whom we refuse has time to come back as told, look at the match and move.
PAUSE = timedelta(seconds=Overloaded.LONGEST_PAUSE + 5)
# An event loop that runs this late may have moves that it has not even read.
LATE_SECONDS = 0.25
Chore = Callable[[str, datetime], Any]


class Clock:
    def __init__(self) -> None:
        # A server that starts beside others finds their heartbeat fresh. One without Redis has no others.
        self._tolerance = 2 * heartbeat.BEAT if settings.REDIS_URL else timedelta(0)
        # What is being seen to, or has just failed, each with the time at which it may be taken up again.
        self._busy: dict[str, float] = {}
        self._grace = GRACE if settings.REDIS_URL else timedelta(0)
        self._looked_at = self._ticked_at = math.inf

    async def start(self) -> None:
        """The first tick comes before the first request, so that no answer shows a deadline that the outage took."""
        with tasks.surviving("The clock's first tick"):
            await self.tick()
        self._ticking = tasks.every(TICK_SECONDS, self.tick)

    def stop(self) -> None:
        """A server that takes no more moves must not time anybody out, nor show that one is up."""
        self._ticking.cancel()

    async def tick(self) -> None:
        self._busy = {key: until for key, until in self._busy.items() if until > time.monotonic()}
        tolerance = self._tolerance
        # If this tick fails, the next one gives fresh clocks however short the break was.
        self._tolerance = timedelta(0)
        began, pause = time.monotonic(), PAUSE if self._may_have_cost_a_turn() else timedelta(0)
        # No timeout may overtake a move that has arrived.
        until = times.now() - max(self._grace, timedelta(seconds=lanes.longest_wait(lanes.Rank.MOVE)))
        now, chores = await _watched(lanes.start(look, tolerance, [*self._busy], until, pause, lane=lanes.CLOCK))
        self._tolerance, self._looked_at, self._ticked_at = OUTAGE, began, time.monotonic()
        hub.show_new_deadlines(heartbeat.resumed_at)
        for chore, key in chores:
            self._busy[key] = float("inf")
            tasks.spawn(self._see_to(chore, key, now))

    def _may_have_cost_a_turn(self) -> bool:
        is_late = time.monotonic() > self._ticked_at + TICK_SECONDS + LATE_SECONDS
        outlasts_the_grace = bool(self._grace) and lanes.longest_wait(lanes.Rank.TIMED_MOVE) > LATE_SECONDS
        return is_late or outlasts_the_grace or lanes.have_failed_players(since=self._looked_at)

    async def _see_to(self, chore: Chore, key: str, now: datetime) -> None:
        pause = 0
        try:
            await lanes.run(chore, key, now, lane=lanes.UPKEEP)
        except Unreadable:
            pause = RETRY_SECONDS  # It is left to a server that can read it.
        except (*OUTAGES, Unavailable):
            pass
        except Exception:
            log.exception("%s failed for %s, and will be tried again in %s s", chore.__name__, key, RETRY_SECONDS)
            pause = RETRY_SECONDS
        self._busy[key] = time.monotonic() + pause


def look(
    tolerance: timedelta, busy: list[str], until: datetime | None = None, pause: timedelta = timedelta(0)
) -> tuple[datetime, list[tuple[Chore, str]]]:
    """Beat, and return the time up to which work is due, now or `until`, with that work."""
    now = heartbeat.beat(tolerance, pause)
    now = min(now, until or now)
    if heartbeat.paused_until and now < heartbeat.paused_until:
        return now, []
    chores: list[tuple[Chore, str]] = [(clocks.lapse, match_id) for match_id in clocks.due(now, busy)]
    return now, chores + [(quick_matches.free_seat, player) for player in quick_matches.silent(now, busy)]


async def _watched(looking: asyncio.Future[Any]) -> Any:
    """A database that hangs gives no error, so the tick is what notices it."""
    done, _ = await asyncio.wait([looking], timeout=HANG_SECONDS)
    if done or connection.vendor != "postgresql":
        return await looking
    log.warning("The database has not answered for %s s.", HANG_SECONDS)
    with lanes.refusing():
        return await looking
