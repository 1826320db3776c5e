"""The names that go with a match's seats. Events hold none, so they are looked up whenever a match is shown."""

from collections.abc import Sequence
from uuid import UUID

from accounts.models import Player
from common.db import sql
from games import models
from games.engine.state import Match

# By player id, and for local seats by the seat's number as text. Whoever has been erased is left out.
Names = dict[str, str]
_NAMES = "SELECT id, name FROM accounts_player WHERE id IN ({}) AND deleted_at IS NULL"


def players_in(match: Match) -> list[str]:
    return match.players + match.awaited


def of(match: Match) -> Names:
    names = {}
    if players := [*map(UUID, players_in(match))]:
        statement = _NAMES.format(sql.marks(len(players)))
        names = {sql.as_id(player): name for player, name in sql.run(statement, players)}
    if _has_locals(match):
        found = sql.run("SELECT seat, name FROM games_localname WHERE match_id = %s", [UUID(match.id)])
        names |= {str(seat): name for seat, name in found}
    return names


def of_many(matches: Sequence[Match]) -> list[Names]:
    shared = Player.objects.names_of({player for match in matches for player in players_in(match)})
    found = {match.id: {who: shared[who] for who in players_in(match) if who in shared} for match in matches}
    with_locals = [match.id for match in matches if _has_locals(match)]
    if with_locals:
        for local in models.LocalName.objects.filter(match_id__in=with_locals):
            found[str(local.match_id)][str(local.seat)] = local.name
    return [found[match.id] for match in matches]


def _has_locals(match: Match) -> bool:
    return any(seat.kind == "local" for seat in match.seats)
