"""What follows a contest's end: its players are told, and its unfinished boards are cancelled.

A chore does it in short steps. The clock does not, or a crowd's boards would hold up everyone's timeouts.
"""

import random
import time
from contextlib import suppress
from datetime import timedelta
from uuid import UUID

from django.db import transaction
from django.db.models import Q

from accounts.notices import posting
from accounts.notices.notice import Notice
from common import times
from common.runtime import tasks
from games.contests.models import Board, Contest, ContestKind
from games.engine import decide
from games.engine.draft import Draft
from games.services import commands
from games.store import log

STEP_SECONDS = 0.5
BATCH = 200
# For how long after the end a request that began before it may still make a board.
RACING = timedelta(minutes=1)


def carry_on(seconds: float = STEP_SECONDS) -> None:
    """The latest to end comes first, so a small one does not wait for a crowd's."""
    give_up, over = time.monotonic() + seconds, Q(ends_at__lte=times.now()) | Q(cancelled_at__isnull=False)
    for contest in Contest.objects.filter(over, closed_at=None).order_by("-ends_at")[:BATCH]:
        with tasks.surviving(f"Closing contest {contest.id}"):
            if _tell(contest, give_up) and _cancel_boards(contest, give_up) and times.now() > contest.over_at + RACING:
                Contest.objects.filter(id=contest.id).update(closed_at=times.now())
        if time.monotonic() > give_up:
            return


def _cancel_boards(contest: Contest, give_up: float) -> bool:
    """Whether none was left."""

    def cancel(draft: Draft) -> None:
        if draft.match.status == "playing":
            draft.at = max(draft.at, contest.over_at)
            draft.add(decide.cancel(draft.match, draft.secret, "staff" if contest.cancelled_at else "abandoned"))

    left = [*Board.objects.filter(contest=contest, status="playing").values_list("match_id", flat=True)[:BATCH]]
    # Each server takes them in its own order.
    for match_id in random.sample(left, len(left)):
        if time.monotonic() > give_up:
            break
        with suppress(log.Unreadable):
            commands.change(str(match_id), cancel)
    return not left


def _tell(contest: Contest, give_up: float) -> bool:
    """Whether all have been told. Nobody is, of a daily one or one that was cancelled."""
    if contest.kind == ContestKind.DAILY or contest.cancelled_at:
        return True
    while time.monotonic() < give_up:
        if not _tell_some(contest.id):
            return True
    return False


@transaction.atomic
def _tell_some(contest_id: UUID) -> bool:
    contest = Contest.objects.select_for_update(no_key=True).get(id=contest_id)
    untold = contest.entrants.filter(player_id__gt=contest.told_until or UUID(int=0)).order_by("player_id")
    if players := [*untold.values_list("player_id", flat=True)[:BATCH]]:
        posting.post([Notice("contest_ended", str(one), times.now(), contest=str(contest_id)) for one in players])
        Contest.objects.filter(id=contest_id).update(told_until=players[-1])
    return bool(players)
