"""A player who has no device left stops waiting for matches that they could not come back to."""

from collections.abc import Collection
from typing import Any

from accounts.models import Player
from common.runtime.jobs.kinds import Steps, job
from games.services.lobby import leaving, quick_matches


def on_sign_out(players: Collection[str], **signal: Any) -> None:
    for player in sorted(players):
        leave_lobbies.run_after_commit(player)


@job("sign_out")
def leave_lobbies(player: str) -> Steps:
    for found in Player.objects.filter(id=player, devices=None):
        quick_matches.stop_asking(player)
        quick_matches.withdraw_hurried_offers(player)
        # Any other player can sign in again, and may mean to play tomorrow.
        if found.is_guest and not found.email_confirmed:
            yield from leaving.quit_lobbies(player)
