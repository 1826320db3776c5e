"""What this app holds about a player."""

from accounts import data_registry
from accounts.data_registry import PersonalData
from games.activity.models import Visit

data_registry.register(
    "activity",
    [
        PersonalData(
            [Visit],
            export="This lasts a day, and repeats when a device was last seen.",
            erase=lambda player: Visit.objects.filter(player_id=player.id).delete(),
            merge="The guest was counted as a player of their own, and sums are never taken back.",
        )
    ],
)
