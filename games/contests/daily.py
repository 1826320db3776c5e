"""The daily contest, which whoever first asks for it makes, and the streaks of those who play it."""

from datetime import date, datetime
from typing import NamedTuple
from uuid import UUID

from django.db import transaction

from common import times
from common.days import DAY, date_at, midnight
from common.db import locks
from common.errors import NotFound
from games.contests import hosting
from games.contests.models import Contest, ContestKind, Entrant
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


def streak(player: str) -> Streak:
    """A day that staff cancelled, and today until it ends, break no streak."""
    finished = Entrant.objects.filter(player_id=UUID(player), boards=BOARDS, contest__kind=ContestKind.DAILY)
    done = {*finished.values_list("contest__starts_at", "contest__ends_at")}
    spared = {*_dailies.filter(cancelled_at__isnull=False).values_list("starts_at", "ends_at")}
    current = today()
    days, best, last_end = 0, 0, None
    # By times and not dates, since a change of zone may skip a date.
    for starts_at, ends_at in sorted({*done, *spared, (current.starts_at, current.ends_at)}):
        days = (days if starts_at == last_end else 0) + ((starts_at, ends_at) in done)
        best, last_end = max(best, days), ends_at
    return Streak(days, best)


def _running(now: datetime) -> Contest | None:
    """A server whose clock is ahead may have opened the next already."""
    latest = _dailies.order_by("-starts_at")[:2]
    return next((contest for contest in reversed([*latest]) if now < contest.ends_at), None)


def _open(now: datetime) -> Contest:
    day = date_at(now)
    starts_at = midnight(day)
    if (last := _dailies.order_by("-starts_at").first()) and last.date:
        following = max(date_at(last.ends_at), last.date + DAY)
        # After a change of zone, the part of a day that is left over joins the next, so nobody can miss it.
        if midnight(following) < last.ends_at:
            following += DAY
        if day <= following:
            day, starts_at = following, last.ends_at
    contest = hosting.new(
        BOARDS, Rules(), kind=ContestKind.DAILY, date=day, starts_at=starts_at, ends_at=midnight(day + DAY)
    )
    contest.save(force_insert=True)
    return contest
