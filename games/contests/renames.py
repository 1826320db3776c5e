"""A name that staff take from a player also leaves that player's tournaments, which are then called "A contest"."""

from typing import Any

from accounts import store
from accounts.services.names import removed_names
from common.db.chunks import pages_of
from common.runtime.jobs.kinds import Steps, job
from games.contests.models import Contest


def on_rename(player: str, **signal: Any) -> None:
    rename_contests.run_after_commit(player)


@job("rename_contests")
def rename_contests(player_id: str) -> Steps:
    if (player := store.player(player_id)) is None:
        return
    for page in pages_of(Contest.objects.filter(host=player), "starts_at", "id"):
        named = [contest.id for contest in page if removed_names.holds(contest.name, player.removed_names)]
        Contest.objects.filter(id__in=named).update(name="")
        yield
