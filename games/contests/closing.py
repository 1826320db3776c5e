"""What follows a contest's end: its players and its host are told, and its unfinished boards are cancelled.

A job does it. The clock does not, or a crowd's boards would hold up everyone's timeouts.
"""

from datetime import datetime
from functools import partial
from typing import Any
from uuid import UUID

from django.db import transaction
from django.db.models import F, QuerySet
from django.db.models.functions import Coalesce
from django.dispatch import Signal

from accounts.notices import dispatch
from accounts.notices.notice import Notice
from common import times
from common.runtime.jobs.kinds import Steps, each, job
from games.contests.models import Board, Contest, ContestKind
from games.engine import decide
from games.engine.draft import Draft
from games.services import commands

TOLD_AT_ONCE = 200
# With `contest`, in the transaction that closes one that was not cancelled. Its boards have all ended by then.
ended = Signal()


def _over_by(until: datetime) -> QuerySet[Any]:
    unclosed = Contest.objects.filter(closed_at=None).annotate(subject=F("id"), due=Coalesce("cancelled_at", "ends_at"))
    return unclosed.filter(due__lte=until)


@job("contest_end", due=_over_by)
def close(contest_id: str) -> Steps:
    """Nobody is told of the end of a daily contest, or of one that was cancelled."""
    contest = Contest.objects.get(id=contest_id)
    while contest.kind != ContestKind.DAILY and not contest.cancelled_at and _tell_some(contest.id):
        yield
    unfinished = Board.objects.filter(contest=contest, status="playing").values_list("match_id", flat=True)
    yield from each([*unfinished], lambda match_id: commands.change(str(match_id), partial(_cancel, contest)))
    with transaction.atomic():
        is_first = Contest.objects.filter(id=contest.id, closed_at=None).update(closed_at=times.now())
        if is_first and not contest.cancelled_at:
            ended.send(Contest, contest=contest)


def _cancel(contest: Contest, draft: Draft) -> None:
    if draft.match.status == "playing":
        draft.at = max(draft.at, contest.over_at)
        draft.add(decide.cancel(draft.match, draft.secret, "staff" if contest.cancelled_at else "abandoned"))


@transaction.atomic
def _tell_some(contest_id: UUID) -> bool:
    contest = Contest.objects.select_for_update(no_key=True).get(id=contest_id)
    last = contest.told_until or UUID(int=0)
    untold = contest.entrants.filter(player_id__gt=last).order_by("player_id").values_list("player_id", flat=True)
    host = [contest.host_id] if contest.host_id and contest.host_id > last else []
    if players := sorted({*untold[:TOLD_AT_ONCE], *host})[:TOLD_AT_ONCE]:
        dispatch.post([Notice("contest_ended", str(one), times.now(), contest=str(contest_id)) for one in players])
        Contest.objects.filter(id=contest_id).update(told_until=players[-1])
    return bool(players)
