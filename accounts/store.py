"""The one hand-written query of this app. Every request with a token runs it."""

from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple

from common import sql
from common.together import shared

_HOLDERS = """
SELECT token_hash, device.id, last_seen, player.id, banned_at, banned_until, ban_reason
FROM accounts_device AS device JOIN accounts_player AS player ON player.id = device.player_id
WHERE token_hash IN ({}) AND player.deleted_at IS NULL
"""


class Holder(NamedTuple):
    device: str
    last_seen: datetime
    player: str
    ban: tuple[datetime | None, datetime | None, str]


def holder_of(token_hash: str) -> Holder | None:
    return _holders_of(token_hash)


@shared
def _holders_of(token_hashes: Sequence[str]) -> list[Holder | None]:
    rows = sql.run(_HOLDERS.format(", ".join(["%s"] * len(token_hashes))), token_hashes)
    found = {
        token_hash: Holder(sql.as_id(device), last_seen, sql.as_id(player), (banned_at, banned_until, reason))
        for token_hash, device, last_seen, player, banned_at, banned_until, reason in rows
    }
    return [*map(found.get, token_hashes)]
