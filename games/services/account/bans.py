"""A banned player leaves or resigns every match."""

from typing import Any

from accounts.models import Player
from common.runtime.jobs.kinds import Steps, job
from games.services.lobby import leaving


def on_ban(player: str, **signal: Any) -> None:
    remove_from_matches.run_after_commit(player)


@job("ban")
def remove_from_matches(player: str) -> Steps:
    """It stops if the ban is lifted."""
    still_banned = Player.objects.banned().filter(id=player).exists
    if still_banned():
        for _ in leaving.quit_matches(player):
            yield
            if not still_banned():
                return
