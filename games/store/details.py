"""The names that go with a match's seats. Events hold none, so they are looked up whenever a match is shown."""

from collections.abc import Sequence

from common.db import sql
from games.engine.state import Match

# By player id, and for local seats by the seat's number as text. Whoever has been erased is left out.
Names = dict[str, str]

_PLAYERS = "SELECT {id}, name FROM accounts_player WHERE {among} AND deleted_at IS NULL"
_LOCALS = "SELECT {id}, seat, name FROM games_localname WHERE {among}"


def players_in(match: Match) -> list[str]:
    return match.players + match.awaited


def of(match: Match) -> Names:
    return of_many([match])[0]


def of_many(matches: Sequence[Match]) -> list[Names]:
    everyone = {player for match in matches for player in players_in(match)}
    known = dict(sql.by_ids(_PLAYERS, "id", everyone)) if everyone else {}
    found = {match.id: {who: known[who] for who in players_in(match) if who in known} for match in matches}
    if with_locals := [match.id for match in matches if any(seat.kind == "local" for seat in match.seats)]:
        for match_id, seat, name in sql.by_ids(_LOCALS, "match_id", with_locals):
            found[match_id][str(seat)] = name
    return [found[match.id] for match in matches]
