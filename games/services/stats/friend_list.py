"""A player's friends, as the API shows them."""

from collections.abc import Sequence

from accounts.services.auth.devices import roughly
from accounts.services.social import friends
from common.db import sql
from common.times import stamp
from games.engine.events import Json
from games.store import friends as stored
from games.store.friends import Friend


def show(rows: Sequence[Friend]) -> list[Json]:
    return [
        {
            "player": row.player._asdict(),
            "state": row.state,
            "since": stamp(row.since),
            "last_seen": row.last_seen and stamp(roughly(row.last_seen)),
            "match": row.match,
        }
        for row in rows
    ]


def ask(player: str, other: str, state: str | None = None) -> Json:
    """Or accept. It is read under the same locks, so the other cannot have ended it yet."""
    with sql.transaction():
        friends.ask(player, other, state)
        return show([stored.one(player, other)])[0]
