"""Find a player's matches. Every visit does, so these queries are written by hand."""

from collections.abc import Collection
from datetime import datetime
from uuid import UUID

from common.db import sql
from games import models

_UNFINISHED = "player_id = %s AND games_participant.status IN ('waiting', 'playing')"
_NEWEST_FIRST = "ORDER BY games_match.created_at DESC, id DESC"
_FINISHED = """
SELECT id FROM games_participant AS own JOIN games_match ON id = match_id
WHERE player_id = %s AND own.status = 'finished' AND kind = %s AND seat IS NOT NULL AND ended_at IS NOT NULL
ORDER BY ended_at DESC LIMIT %s
"""
_CHANGED = """
SELECT {id}, match_id, version FROM games_participant JOIN games_match ON id = match_id
WHERE {among} AND changed_at >= %s
"""


def unfinished(player: str) -> list[models.Match]:
    rest = f"JOIN games_participant ON match_id = id WHERE {_UNFINISHED} {_NEWEST_FIRST}"
    return sql.select(models.Match, rest, UUID(player))


def count_unfinished(player: str) -> int:
    return sql.run(f"SELECT COUNT(*) FROM games_participant WHERE {_UNFINISHED}", [UUID(player)])[0][0]


def awaiting(player: str, most: int) -> list[models.Match]:
    """The waiting matches that hold a seat for the player."""
    rest = f"JOIN games_heldseat ON match_id = id WHERE player_id = %s {_NEWEST_FIRST} LIMIT %s"
    return sql.select(models.Match, rest, UUID(player), most)


def count_awaiting(player: str) -> int:
    return sql.run("SELECT COUNT(*) FROM games_heldseat WHERE player_id = %s", [UUID(player)])[0][0]


def latest_finished(player: str, kind: str, most: int) -> list[str]:
    """The ids of matches of this kind in which the player had a seat."""
    return [sql.as_id(match_id) for (match_id,) in sql.run(_FINISHED, [UUID(player), kind, most])]


def changed(players: Collection[str], since: datetime) -> list[tuple[str, str, int]]:
    """What the players' topics have carried, as (player, match, version)."""
    rows = sql.by_ids(_CHANGED, "player_id", players, since)
    return [(player, sql.as_id(match_id), version) for player, match_id, version in rows]
