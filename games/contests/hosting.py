"""Make a contest, find one, or cancel it."""

from datetime import datetime, timedelta
from typing import Any
from uuid import UUID

from django.conf import settings
from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext_noop

from accounts.services.names import impersonation, name_checks, removed_names
from common import ids, limits, times
from common.db import locks
from common.errors import Invalid, NotFound, Problem, RateLimited
from games.contests import closing, store
from games.contests.models import Contest, ContestKind, Entrant
from games.engine import dice
from games.engine.events import Json, as_stored
from games.engine.rules import Rules
from games.services.commands import KeyReused, Sender, receipt_for
from games.store import receipts

BOARDS = 5
LENGTH, SHORTEST, LONGEST = timedelta(weeks=1), timedelta(seconds=10), timedelta(days=28)
FURTHEST = timedelta(days=365)
# A start that a client meant as "now" is a little in the past when it arrives.
TRAVEL = timedelta(seconds=5)


class ContestClosed(Problem):
    status, code = 409, "contest_closed"
    title = gettext_noop("Contest closed")
    detail = gettext_noop("The contest is over.")


def find(contest_id: str) -> Contest:
    if not (found := store.contests([contest_id])):
        raise NotFound
    return found[0]


def public() -> QuerySet[Contest]:
    return Contest.objects.filter(kind=ContestKind.PUBLIC)


def of_player(player: str) -> QuerySet[Contest]:
    """Those that they host, or have begun."""
    hosted = Contest.objects.filter(host_id=UUID(player)).values("id")
    return Contest.objects.filter(
        id__in=Entrant.objects.filter(player_id=UUID(player)).values("contest_id").union(hosted)
    )


@transaction.atomic
def host(sender: Sender, **fields: Any) -> Contest:
    """A tournament. Its key's receipt is stored like a command's, with the contest in place of a match."""
    locks.for_transaction(f"hosting:{sender.player}")
    request = receipts.request_of("create_contest", (), fields)
    claim = None if sender.key is None else receipts.Claim.of(sender.player, sender.key, request)
    if claim and (receipt := receipt_for(claim)):
        return find(str(receipt.match_id))
    contest = plan(ContestKind.UNLISTED, **fields)
    removed_names.check_for(sender.player, {"name": contest.name})
    _check_room(sender.player)
    contest.host_id = UUID(sender.player)
    contest.save(force_insert=True)
    if claim and not receipts.keep(claim, contest.id):
        raise KeyReused
    return contest


def plan(
    kind: str,
    name: str,
    boards: int = BOARDS,
    rules: Json | None = None,
    starts_at: datetime | None = None,
    ends_at: datetime | None = None,
) -> Contest:
    """Checked, and not yet saved."""
    name_checks.check({"name": name}, poses=None if kind == ContestKind.PUBLIC else impersonation.as_our_contest)
    now = times.now()
    starts_at = starts_at or now
    if starts_at < now - TRAVEL:
        raise Invalid({"starts_at": [gettext_noop("This time is in the past.")]})
    if starts_at > now + FURTHEST:
        raise Invalid({"starts_at": [gettext_noop("A contest starts within a year.")]})
    ends_at = ends_at or starts_at + LENGTH
    if ends_at <= now:
        raise Invalid({"ends_at": [gettext_noop("This time is in the past.")]})
    if not SHORTEST <= ends_at - starts_at <= LONGEST:
        raise Invalid({"ends_at": [gettext_noop("A contest lasts from 10 seconds to 28 days.")]})
    return new(boards, Rules(**rules or {}), kind=kind, name=name, starts_at=starts_at, ends_at=ends_at)


def new(boards: int, rules: Rules, **columns: Any) -> Contest:
    secrets = [dice.new_secret().hex() for _ in range(boards)]
    return Contest(id=UUID(ids.ordered_id()), stored_rules=as_stored(rules), secrets=secrets, **columns)


@transaction.atomic
def cancel(contest: Contest) -> None:
    now = times.now()
    if not Contest.objects.filter(id=contest.id, cancelled_at=None, ends_at__gt=now).update(cancelled_at=now):
        raise ContestClosed
    closing.close.run_after_commit(contest.id)


def _check_room(player: str) -> None:
    limits.NEW_CONTESTS.hit(player)
    running = Contest.objects.filter(host_id=UUID(player), cancelled_at=None, ends_at__gt=times.now())
    if settings.RATE_LIMITS and running.count() >= limits.HOSTED_CONTESTS:
        detail = gettext_noop("You host %(most)s contests that have not ended. Wait for one to end.")
        raise RateLimited(limits.HOUR, detail, most=limits.HOSTED_CONTESTS)
