"""The daily contest, which a job or whoever first asks for it makes, and the streaks of those who play it."""

from datetime import date, datetime, timedelta
from operator import itemgetter
from typing import NamedTuple

from django.db import transaction

from common import times
from common.days import DAY, date_at, midnight
from common.db import locks
from common.errors import NotFound
from common.runtime.jobs.kinds import Steps, periodic
from games.contests import hosting, store
from games.contests.models import Contest, ContestKind
from games.engine.rules import Rules

BOARDS = 3
_dailies = Contest.objects.filter(kind=ContestKind.DAILY)


class Streak(NamedTuple):
    days: int
    best: int


def of(day: date | None) -> Contest:
    """Today's is made if need be, and no other."""
    if day and (found := _dailies.filter(date=day, starts_at__lte=times.now()).first()):
        return found
    if day is None or day == date_at(times.now()):
        return today()
    raise NotFound


def today() -> Contest:
    now = times.now()
    if running := _running(now):
        return running
    with transaction.atomic():
        locks.for_transaction("daily")
        return _running(now) or _open(now)


def streak(player: str, current: Contest) -> Streak:
    """A day that staff cancelled, one on which no server ran, and the `current` one until it ends, break no streak."""
    done, spared = store.days_of(player, BOARDS)
    days, best, last_end = 0, 0, None
    # By times and not dates, since a change of zone may skip a date.
    for day in sorted({*done, *spared, (current.starts_at, current.ends_at, current.off_since)}, key=itemgetter(0)):
        starts_at, ends_at, off_since = day
        if starts_at <= current.starts_at:
            days = (days if last_end and (off_since or starts_at) <= last_end else 0) + (day in done)
            best, last_end = max(best, days), ends_at
    return Streak(days, best)


@periodic("daily_box", every=timedelta(minutes=1))
def open_today() -> Steps:
    """So a day that has no contest is one on which nobody could have played."""
    today()
    yield


def _running(now: datetime) -> Contest | None:
    return latest if (latest := store.latest_daily(now)) and now < latest.ends_at else None


def _open(now: datetime) -> Contest:
    day = date_at(now)
    starts_at, off_since = midnight(day), None
    if (last := store.latest_daily(now)) and last.date:
        following = max(date_at(last.ends_at), last.date + DAY)
        # After a change of zone, the part of a day that is left over joins the next, so nobody can miss it.
        if midnight(following) < last.ends_at:
            following += DAY
        if day <= following:
            day, starts_at = following, last.ends_at
        else:
            off_since = last.ends_at
    # Those were made by a clock that was ahead, and took the days up to them for an outage.
    _dailies.filter(starts_at__gt=now).update(off_since=None)
    span = {"starts_at": starts_at, "ends_at": midnight(day + DAY), "off_since": off_since}
    if not _dailies.filter(date=day).update(**span):
        hosting.new(BOARDS, Rules(), kind=ContestKind.DAILY, date=day, **span).save(force_insert=True)
    return _dailies.get(date=day)
