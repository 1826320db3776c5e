"""What a player's stream says about their matches."""

from collections.abc import Collection
from datetime import datetime
from typing import NamedTuple, Self

from accounts.player_stream import Stream
from games import models


class MatchChanged(NamedTuple):
    """The match has gained or lost the player, or has changed other than by a move in the middle of play."""

    match_id: str
    version: int

    def encode(self) -> str:
        return f"{self.match_id} {self.version}"

    @classmethod
    def decode(cls, message: str) -> Self:
        match_id, version, *_ = message.split()
        return cls(match_id, int(version))


def changes_for(players: Collection[str], after: datetime) -> list[tuple[str, MatchChanged]]:
    rows = models.Participant.objects.filter(player_id__in=players, changed_at__gte=after)
    found = rows.values_list("player_id", "match_id", "match__version")
    return [(str(player), MatchChanged(str(match_id), version)) for player, match_id, version in found]


matches = Stream("player", MatchChanged, changes_for)
