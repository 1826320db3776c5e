"""What this app holds about a player."""

from accounts import holdings
from accounts.holdings import Holding
from accounts.models import Player
from accounts.services import erasure
from common.batches import pages_of
from games import models
from games.engine.events import Json
from games.services import players, queries


def _export_ratings(player: Player) -> Json:
    history = pages_of(players.rating_history(str(player.id)), "ended_at", "match_id")
    return players.statistics(player) | {"ratings": map(players.rating_changes, history)}


def _export_matches(player: Player) -> Json:
    pages = pages_of(queries.participations(str(player.id), None), "created_at", "match_id")
    batches = (batch for page in pages for batch in queries.in_short_batches([row.match for row in page]))
    unreadable: list[str] = []

    def records(rows: list[models.Match]) -> list[Json]:
        found = queries.records(rows)
        unreadable.extend({str(row.id) for row in rows} - {record["match"]["id"] for record in found})
        return found

    # The second list is written out after the first has filled it.
    return {"matches": map(records, batches), "unreadable_matches": iter([unreadable])}


def _erase_beside_the_log(player: Player) -> None:
    """Events hold only ids, and stay for the other players' sake."""
    mine = models.Participant.objects.filter(player=player)
    models.LocalName.objects.filter(match_id__in=mine.filter(is_host=True).values("match_id")).delete()
    erasure.forget_reasons(mine.values_list("match_id", flat=True))


def _erase_what_waits(player: Player) -> None:
    for model in (models.Ticket, models.Notification):
        model.objects.filter(player_id=player.id).delete()


holdings.register(
    "games",
    [
        Holding(
            [models.Result, models.Rating, models.Standing],
            export=_export_ratings,
            erase="These follow from the events, and the other players' ratings follow from them.",
        ),
        Holding([models.Event, models.Participant, models.LocalName], _export_matches, _erase_beside_the_log),
        Holding([models.Ticket, models.Notification], export="These only point at a match.", erase=_erase_what_waits),
    ],
)
