"""What asking for a quick match reads and writes. Askers take turns, so each of these is one round trip at most."""

from datetime import datetime
from typing import Any, NamedTuple
from uuid import UUID

from common.db import sql
from games import models

_RENEW = """
UPDATE games_ticket SET asked_at = CASE WHEN size = %s THEN %s ELSE asked_at END WHERE player_id = %s
RETURNING match_id, size
"""
_WAITING = """
SELECT id FROM games_match AS waiting WHERE status = 'waiting' AND kind = 'quick' AND seats = %s AND NOT EXISTS (
    SELECT 1 FROM games_participant AS seated WHERE match_id = waiting.id AND EXISTS (
        SELECT 1 FROM accounts_block
        WHERE (blocker_id = %s AND blocked_id = seated.player_id) OR (blocked_id = %s AND blocker_id = seated.player_id)
    )
) ORDER BY created_at, id
"""
_HURRIED = """
SELECT id, version FROM games_participant AS mine JOIN games_match ON id = mine.match_id
WHERE player_id = %s AND mine.status = 'waiting' AND kind = 'online' AND clock_seconds < %s ORDER BY id
"""
_RATED_SINCE = """
SELECT player.id, played.match_id FROM accounts_player AS player LEFT JOIN games_participant AS played
    ON played.player_id = player.id AND played.created_at >= %s AND played.status <> 'cancelled'
    AND EXISTS (SELECT 1 FROM games_match WHERE id = played.match_id AND rated)
WHERE player.id IN ({}) AND NOT player.is_guest AND player.deleted_at IS NULL
"""


class Ticket(NamedTuple):
    """What a player last asked for."""

    match_id: str
    size: int


def ticket_of(player: str) -> Ticket | None:
    return _ticket(sql.run("SELECT match_id, size FROM games_ticket WHERE player_id = %s", [UUID(player)]))


def renew_ticket(player: str, size: int, now: datetime) -> Ticket | None:
    """If it is for this size, they have asked again now."""
    return _ticket(sql.run(_RENEW, [size, now, UUID(player)]))


def _ticket(rows: list[Any]) -> Ticket | None:
    return Ticket(sql.as_id(rows[0][0]), rows[0][1]) if rows else None


def issue_ticket(player: str, match_id: str, size: int, now: datetime) -> None:
    sql.upsert(models.Ticket, [{"player_id": UUID(player), "match_id": UUID(match_id), "size": size, "asked_at": now}])


def waiting_for(player: str, size: int) -> list[str]:
    """Oldest first, and without those in which a block keeps the player from someone."""
    return [sql.as_id(match_id) for (match_id,) in sql.run(_WAITING, [size, UUID(player), UUID(player)])]


def hurried_lobbies(player: str, seconds: int) -> dict[str, int]:
    """The versions of the player's waiting matches, other than quick ones, whose clock is shorter than this."""
    return {sql.as_id(match_id): version for match_id, version in sql.run(_HURRIED, [UUID(player), seconds])}


def rated_since(players: list[str], since: datetime) -> list[tuple[object, object]]:
    """As (player, match): the rated matches of those who are registered. One with none has a row with no match."""
    return sql.run(_RATED_SINCE.format(sql.marks(len(players))), [since, *map(UUID, players)])
