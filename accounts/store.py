"""This app's hand-written queries. They are those that every visit makes."""

from collections.abc import Collection, Sequence
from datetime import datetime
from typing import Any, NamedTuple, Self
from uuid import UUID

from accounts.models import Identity, Player
from common.db import sql
from common.runtime.batching import batched

_OWNERS = """
SELECT token_hash, device.id, last_seen, player.id, banned_at, banned_until, ban_reason
FROM accounts_device AS device JOIN accounts_player AS player ON player.id = device.player_id
WHERE token_hash IN ({}) AND player.deleted_at IS NULL
"""
_BANS = """
SELECT {id}, banned_at, banned_until, ban_reason
FROM accounts_device AS device JOIN accounts_player AS player ON player.id = device.player_id
WHERE {among} AND player.deleted_at IS NULL
"""
_LAST_SEEN = 'SELECT {id}, MAX(last_seen) AS "seen [datetime]" FROM accounts_device WHERE {among} GROUP BY player_id'
_OWN_CHANGES = "SELECT {id}, id, what FROM accounts_change WHERE {among} AND created_at >= %s AND what != 'activity'"
_FRIENDS_CHANGES = """
SELECT {id}, id, 'friends' FROM accounts_friendship AS own JOIN accounts_change AS theirs ON theirs.player_id = other_id
WHERE {among} AND state = 'friend' AND created_at >= %s AND what = 'activity'
"""
# Its one value is the time.
NOT_BANNED = """player_id NOT IN (
    SELECT id FROM accounts_player WHERE banned_at IS NOT NULL AND (banned_until IS NULL OR banned_until > %s)
)"""
Ban = tuple[datetime | None, datetime | None, str]


class PublicPlayer(NamedTuple):
    """What anyone may see."""

    id: str
    name: str
    username: str | None
    is_guest: bool
    avatar: str | None

    @classmethod
    def of(cls, id: UUID | str, *others: Any) -> Self:
        """From the columns `PUBLIC`."""
        return cls(sql.as_id(id), *others)


PUBLIC = ", ".join(f"player.{field}" for field in PublicPlayer._fields)


class TokenOwner(NamedTuple):
    device: str
    last_seen: datetime
    player: str
    ban: Ban


@batched
def owner_of(token_hashes: Sequence[str]) -> list[TokenOwner | None]:
    rows = sql.run(_OWNERS.format(sql.marks(len(token_hashes))), token_hashes)
    found = {
        token_hash: TokenOwner(sql.as_id(device), last_seen, sql.as_id(player), (banned_at, banned_until, reason))
        for token_hash, device, last_seen, player, banned_at, banned_until, reason in rows
    }
    return [*map(found.get, token_hashes)]


def bans_of(devices: Collection[str]) -> dict[str, Ban]:
    """For those that are signed in. A sign-in that raced a deletion may have left a device behind."""
    return {device: (since, until, why) for device, since, until, why in sql.by_ids(_BANS, "device.id", devices)}


def player(id: str, lock: bool = False) -> Player | None:
    found = sql.select(Player, f"WHERE id = %s AND deleted_at IS NULL {sql.locking() if lock else ''}", UUID(id))
    return found[0] if found else None


def players(ids: Collection[str]) -> list[Player]:
    wanted, listed = sql.among("id", ids)
    return sql.select(Player, f"WHERE {wanted} AND deleted_at IS NULL", listed)


def identities_of(player: UUID) -> list[Identity]:
    return sql.select(Identity, "WHERE player_id = %s ORDER BY id", player)


def names_of(players: Collection[str]) -> dict[str, str]:
    """By id. Whoever has been erased is left out."""
    return dict(
        sql.by_ids("SELECT {id}, name FROM accounts_player WHERE {among} AND deleted_at IS NULL", "id", players)
    )


def language_of(player: UUID) -> str | None:
    return next(
        (language for (language,) in sql.run("SELECT language FROM accounts_player WHERE id = %s", [player])), None
    )


def lock(players: Collection[str]) -> set[str]:
    """In the order of their ids, so that rivals cannot deadlock. Return those that exist."""
    statement = "SELECT {id} FROM accounts_player AS player WHERE {among} AND deleted_at IS NULL ORDER BY player.id "
    return {found for (found,) in sql.by_ids(statement + sql.locking(), "id", players)}


def count_friendships(player: str, state: str) -> int:
    statement = "SELECT COUNT(*) FROM accounts_friendship WHERE player_id = %s AND state = %s"
    return sql.run(statement, [UUID(player), state])[0][0]


def changes(players: Collection[str], since: datetime) -> list[tuple[str, str, str]]:
    """As (player, change id, kind)."""
    own = sql.by_ids(_OWN_CHANGES, "player_id", players, since)
    theirs = sql.by_ids(_FRIENDS_CHANGES, "own.player_id", players, since)
    return [(player, sql.as_id(change), what) for player, change, what in own + theirs]


def blockers(ones: Collection[str], others: Collection[str]) -> list[str]:
    """Who has made a block, either way, between any of the ones and any of the others."""
    ways = [(sql.among("blocker_id", a), sql.among("blocked_id", b)) for a, b in ((ones, others), (others, ones))]
    either = " OR ".join(f"({blocker} AND {blocked})" for (blocker, _), (blocked, _) in ways)
    rows = sql.run(f"SELECT blocker_id FROM accounts_block WHERE {either}", [ids for way in ways for _, ids in way])
    return [sql.as_id(blocker) for (blocker,) in rows]


def last_seen(players: Collection[str]) -> list[tuple[str, datetime]]:
    """For each who has a device."""
    return sql.by_ids(_LAST_SEEN, "player_id", players)


def set_last_seen(device: str, moment: datetime) -> None:
    sql.execute("UPDATE accounts_device SET last_seen = %s WHERE id = %s", [moment, UUID(device)])
