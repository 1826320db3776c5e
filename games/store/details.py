"""What a match is shown with, and its events do not hold. It is looked up whenever a match is shown."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from common.db import sql
from games.engine.state import Match

_PLAYERS = "SELECT {id}, name, username, avatar FROM accounts_player WHERE {among} AND deleted_at IS NULL"
_LOCALS = "SELECT {id}, seat, name FROM games_localname WHERE {among}"
_FOLLOWED = "SELECT {id}, follows_id FROM games_rematch WHERE {among}"


class Details(NamedTuple):
    # By player id, and for local seats by the seat's number as text. Whoever has been erased is left out.
    names: Mapping[str, str] = {}
    usernames: Mapping[str, str | None] = {}
    avatars: Mapping[str, str | None] = {}
    rematch_of: str | None = None


def players_in(match: Match) -> list[str]:
    return match.players + match.awaited


def of(match: Match) -> Details:
    return of_many([match])[0]


def of_many(matches: Sequence[Match]) -> list[Details]:
    rows = sql.by_ids(_PLAYERS, "id", {player for match in matches for player in players_in(match)})
    known, usernames, avatars = ({row[0]: row[column] for row in rows} for column in (1, 2, 3))
    names = {match.id: {who: known[who] for who in players_in(match) if who in known} for match in matches}
    with_locals = [match.id for match in matches if any(seat.kind == "local" for seat in match.seats)]
    for match_id, seat, name in sql.by_ids(_LOCALS, "match_id", with_locals):
        names[match_id][str(seat)] = name
    links = sql.by_ids(_FOLLOWED, "match_id", [match.id for match in matches if not match.contest])
    followed = {match_id: sql.as_id(earlier) for match_id, earlier in links}
    return [Details(names[match.id], usernames, avatars, followed.get(match.id)) for match in matches]
