"""Read a player's friends, with what each is up to."""

from datetime import datetime
from typing import Any, NamedTuple
from uuid import UUID

from accounts.store import PUBLIC, PublicPlayer
from common.api.paging import Place
from common.db import database, sql

_SEAT = {"postgresql": "(data->>'seat')::int", "sqlite": "json_extract(data, '$.seat')"}
# Only a match of more than two goes on after someone has resigned, so no other's log is read.
_PLAYING = """
SELECT match_id FROM games_participant AS seated JOIN games_match AS played ON played.id = match_id
WHERE player_id = other_id AND seated.status = 'playing' AND seat IS NOT NULL AND visibility = 'public' AND (
    seats <= 2 OR NOT EXISTS (
        SELECT 1 FROM games_event WHERE match_id = played.id AND type = 'seat_resigned' AND {seat} = seated.seat
    )
) ORDER BY seated.created_at DESC LIMIT 1
"""
_FRIENDS = f"""
SELECT state, since,
    CASE WHEN state = 'friend' THEN (SELECT MAX(last_seen) FROM accounts_device WHERE player_id = other_id) END
        AS "last_seen [datetime]",
    CASE WHEN state = 'friend' THEN ({_PLAYING}) END,
    {PUBLIC}
FROM accounts_friendship AS own JOIN accounts_player AS player ON player.id = other_id
WHERE own.player_id = %s AND {{which}}
"""
_OLDER = "state = coalesce(%s, state) AND (since, other_id) < (%s, %s) ORDER BY since DESC, other_id DESC LIMIT %s"


class Friend(NamedTuple):
    """Or a request, which has neither `last_seen` nor `match`."""

    player: PublicPlayer
    state: str
    since: datetime
    last_seen: datetime | None
    match: str | None


def page(player: str, state: str | None, last: Place, most: int) -> list[Friend]:
    return _read(_OLDER, UUID(player), state, *last, most)


def one(player: str, other: str) -> Friend:
    return _read("other_id = %s", UUID(player), UUID(other))[0]


def _read(which: str, *values: Any) -> list[Friend]:
    rows = sql.run(_FRIENDS.format(which=which, seat=_SEAT[database.current().vendor]), values)
    return [
        Friend(PublicPlayer.of(*player), state, since, last_seen, match and sql.as_id(match))
        for state, since, last_seen, match, *player in rows
    ]
