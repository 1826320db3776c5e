"""Count each day's players from what requests store anyway, so that none of them pays for it.

The count moves forward through time, a little behind the present. After an upgrade or an outage it goes through the
past in the same way, and finds whatever is still stored.
"""

from collections import Counter
from datetime import date, datetime, timedelta
from uuid import UUID

from django.db import transaction
from django.db.models import F, Min

from accounts.models import Device, Player
from accounts.services import staff
from common import days, times
from common.days import DAY
from common.db import sql
from common.db.chunks import batches
from common.runtime.jobs.kinds import Steps, periodic
from games.activity.models import RETURN_DAYS, Day, Visit
from games.models import Match, Participant

# How far back the first count goes.
PAST = timedelta(days=90)
# Time for a write to commit. It must stay well under `LAST_SEEN_STEP`, after which a visit may be overwritten.
LAG = timedelta(seconds=20)
# A day that is closed later than this is an estimate.
LATE = timedelta(hours=1)
# Rows of each table in one step. On SQLite, moves wait for a step's write.
STEP = 500
_TICK = timedelta(milliseconds=1)


@periodic("count_players", every=timedelta(seconds=30))
def count_players() -> Steps:
    while _step():
        yield


def _step() -> bool:
    """Return whether there is more to do."""
    day = _day_being_counted()
    if spent := [*Visit.objects.filter(date__lt=day.date).values_list("pk", flat=True)[:STEP]]:
        Visit.objects.filter(pk__in=spent, date__lt=day.date).delete()
        return True
    now, since = times.now(), day.counted_until
    # After a change of zone, the day may have ended before the time that it is counted to.
    midnight = max(since, days.midnight(day.date + DAY))
    if now - LAG < min(midnight, since + LAG):
        return False
    until = _end_of_step(since, min(midnight, now - LAG))
    visitors = _visitors(since, until, midnight)
    # With those who have been erased since, or the rates would flatter.
    players = Player._base_manager.exclude(staff.SERVICE_ACCOUNTS)
    joined = F("joined") + players.filter(created_at__gte=since, created_at__lt=until).count()
    with transaction.atomic():
        # A server that has lost its lease may have read the same stretch. Only one gets to count it.
        if Day.objects.filter(date=day.date, counted_until=since).update(counted_until=until, joined=joined):
            _add(day.date, visitors)
            if until == midnight:
                Day.objects.filter(date=day.date).update(is_estimate=now > midnight + LATE)
                Day.objects.get_or_create(date=day.date + DAY, defaults={"counted_until": until})
    return until < now - LAG


def _day_being_counted() -> Day:
    """The latest, unless a clock that was ahead has counted days that are still to come."""
    now = times.now()
    today, known = days.date_at(now), Day.objects.order_by("date")
    if (latest := known.last()) and latest.counted_until > now + LATE:
        # Only empty days go, so nothing is lost if it is this clock that is wrong.
        if known.filter(date__gt=today, active=0).delete()[0]:
            known.filter(date=today, counted_until__gt=now).update(counted_until=now, is_estimate=True)
        latest = known.filter(date__lte=today).last()
    return latest or _first_day()


def _first_day() -> Day:
    now = times.now()
    oldest = Player._base_manager.aggregate(at=Min("created_at"))["at"] or now
    first = days.date_at(max(oldest, now - PAST))
    return Day.objects.get_or_create(date=first, defaults={"counted_until": days.midnight(first)})[0]


def _end_of_step(since: datetime, until: datetime) -> datetime:
    for model, column in ((Player, "created_at"), (Device, "last_seen"), (Match, "created_at")):
        rows = model._base_manager.filter(**{f"{column}__gte": since, f"{column}__lt": until}).order_by(column)
        for last in rows.values_list(column, flat=True)[STEP - 1 : STEP]:
            until = min(until, last + _TICK)
    return until


def _visitors(since: datetime, until: datetime, midnight: datetime) -> dict[UUID, date]:
    """Who was active in a stretch of one day, each with the date on which they joined."""
    signed_up = Player.objects.filter(created_at__gte=since, created_at__lt=until)
    found = {*signed_up.values_list("id", flat=True)}
    found.update(Device.objects.filter(last_seen__gte=since, last_seen__lt=until).values_list("player", flat=True))
    # These outlast later visits and sign-outs. If a match changed on a later day, its seats may have been taken then.
    matches = Match.objects.filter(created_at__gte=since, created_at__lt=until)
    seats = Participant.objects.filter(match__in=matches, seat__isnull=False, changed_at__lt=midnight)
    found.update(seats.values_list("player", flat=True))
    # A merge may have given an account matches that are older than itself.
    players = Player.objects.filter(created_at__lt=midnight).values_list("id", "created_at")
    return {key: days.date_at(joined) for batch in batches(found) for key, joined in players.filter(id__in=batch)}


def _add(today: date, visitors: dict[UUID, date]) -> None:
    counted = Visit.objects.filter(date=today).values_list("pk", flat=True)
    new = visitors.keys() - {key for batch in batches(visitors) for key in counted.filter(pk__in=batch)}
    if not new:
        return
    sql.upsert(Visit, ({"player_id": key, "date": today.isoformat()} for key in new))
    Day.objects.filter(date=today).update(active=F("active") + len(new))
    ages = Counter((today - visitors[key]).days for key in new)
    for age in ages.keys() & RETURN_DAYS:
        Day.objects.filter(date=today - age * DAY).update(**{f"back_{age}": F(f"back_{age}") + ages[age]})
