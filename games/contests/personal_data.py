"""What this app holds about a player."""

from django.contrib.admin.models import LogEntry

from accounts import data_registry
from accounts.data_registry import PersonalData
from accounts.models import Player
from accounts.services import erasure
from common import times
from common.db.chunks import batches, pages_of
from common.times import stamp
from games.contests import hosting, merging, present
from games.contests.models import Board, Contest, Entrant
from games.engine.events import Json


def _export(player: Player) -> Json:
    pages = pages_of(hosting.of_player(str(player.id)), "starts_at", "id", size=20)
    return {"contests": (present.show_many(page, str(player.id)) for page in pages)}


def _export_to_staff(player: Player) -> Json:
    def hidden_until_the_end(shown: Json) -> Json:
        is_hidden = shown["me"] and stamp(times.now()) < shown["ends_at"]
        return shown | {"me": {"hidden_until": shown["ends_at"]}} if is_hidden else shown

    return {"contests": ([*map(hidden_until_the_end, page)] for page in _export(player)["contests"])}


def _erase(player: Player) -> None:
    """A contest's name is its host's text, also in the staff's log. The contest goes on for the others."""
    hosted = Contest.objects.filter(host=player)
    for batch in batches(hosted.values_list("id", flat=True)):
        LogEntry.objects.filter(object_id__in=[*map(str, batch)]).update(object_repr="A contest")
        erasure.forget_reasons(batch)
    hosted.update(host=None, name="")


data_registry.register(
    "contests",
    [
        PersonalData(
            [Contest],
            export=_export,
            export_to_staff=_export_to_staff,
            erase=_erase,
            merge=lambda guest, player: Contest.objects.filter(host=guest).update(host=player),
        ),
        PersonalData(
            [Board],
            export="These are in `contests`.",
            erase="These follow from the events, which hold only ids.",
            merge=merging.make_way,
        ),
        PersonalData(
            [Entrant],
            export="These are in `contests`.",
            erase=lambda player: Entrant.objects.filter(player=player).delete(),
            merge="These follow each board's `player_merged`.",
        ),
    ],
)
