"""What this app holds about a player."""

from accounts import data_registry
from accounts.data_registry import PersonalData
from accounts.models import Player
from accounts.player_data import values
from accounts.player_data.models import Value
from common.api.parsing import Json
from common.db.chunks import pages_of


def _export(player: Player) -> Json:
    pages = pages_of(values.of(player.id), "key", "key", size=20)
    return {"data": ([*map(values.show, page)] for page in pages)}


data_registry.register(
    "player_data",
    [
        PersonalData(
            [Value],
            export=_export,
            erase=lambda player: values.of(player.id).delete(),
            merge=lambda guest, player: values.merge(guest.id, player.id),
            # The guest may have paid for these.
            keeps_guests=Value.objects.filter(key__startswith=values.SERVERS_PREFIX),
        )
    ],
)
