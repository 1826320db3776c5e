"""A name that staff take from a player also leaves the local seats of the matches that they host."""

from typing import Any

from django.utils import translation

from accounts import store
from accounts.services.names import removed_names
from common.db.chunks import pages_of
from common.runtime.jobs.kinds import Steps, job
from games.models import LocalName, Participant
from games.services.lobby.seating import plain_seat_name


def on_rename(player: str, **signal: Any) -> None:
    rename_seats.run_after_commit(player)


@job("rename_seats")
def rename_seats(player_id: str) -> Steps:
    if (player := store.player(player_id)) is None:
        return
    for page in pages_of(Participant.objects.filter(player=player, is_host=True), "created_at", "match_id"):
        seats = LocalName.objects.filter(match_id__in=[one.match_id for one in page])
        for seat, name in set(seats.values_list("seat", "name")):
            if removed_names.holds(name, player.removed_names):
                with translation.override(player.language):
                    seats.filter(seat=seat, name=name).update(name=plain_seat_name(seat))
        yield
