"""Fill DATABASE_URL with players who have friends, totals and notices: `python -m benchmarks.crowd PLAYERS`.

Each has ten friends and five notices. The first 100 have 500 friends and 500 notices. Half of all are playing.
"""

import random
import sys
from collections.abc import Iterable, Iterator
from datetime import timedelta
from typing import Any
from uuid import UUID, uuid4

from benchmarks import filling  # It sets Django up.

# isort: split
from accounts.models import Friendship
from accounts.notices.models import InboxEntry
from accounts.notices.notice import Notice
from common import times
from common.db import sql
from games import models
from games.engine import lobby
from games.engine.draft import Draft
from games.engine.events import Place
from games.engine.rules import Rules
from games.store import listing

POPULAR, MOST = 100, 500


def friendships(players: list[UUID], chance: random.Random) -> Iterator[sql.Row]:
    others = range(POPULAR, len(players))
    pairs = {(one, other) for one in range(POPULAR) for other in chance.sample(others, MOST)}
    pairs |= {(one, other) for one in others for other in range(one + 1, min(one + 6, len(players)))}
    for one, other in pairs:
        both = {"state": "friend", "since": times.now() - timedelta(seconds=chance.randrange(10**7))}
        yield both | {"player_id": players[one], "other_id": players[other]}
        yield both | {"player_id": players[other], "other_id": players[one]}


def notices(players: list[UUID], chance: random.Random) -> Iterator[sql.Row]:
    for number, player in enumerate(players):
        for _ in range(MOST if number < POPULAR else 5):
            at = times.now() - timedelta(seconds=chance.randrange(80 * 24 * 3600))
            notice = Notice("match_finished", str(player), at, str(chance.choice(players)), str(uuid4()), detail="won")
            yield InboxEntry.columns(notice) | {"id": uuid4(), "is_read": chance.random() < 0.5}


def in_play(players: list[UUID]) -> dict[Any, list[sql.Row]]:
    """Only the rows by which the matches are found."""
    tables: dict[Any, list[sql.Row]] = {models.Match: [], models.Participant: []}
    for player in map(str, players):
        setup = lobby.Setup(Rules(), (Place(0, "player", player),), "public", None, False, player)
        draft = Draft.of_new_match(str(uuid4()), lobby.create(setup, b""), b"", times.now())
        draft.add(lobby.start_if_full(draft.match))
        tables[models.Match].append(listing.match_row(draft.match))
        tables[models.Participant] += listing.participant_rows(draft.match)
    return tables


def main(count: int) -> None:
    chance, players = random.Random(0), filling.add_players(count)
    totals: Iterable[sql.Row] = (
        {"player_id": player, "registered": True, "rating": chance.randrange(800, 1600)} for player in players
    )
    tables = {Friendship: friendships(players, chance), InboxEntry: notices(players, chance), models.Standing: totals}
    for model, table in (tables | in_play(players[::2])).items():
        filling.copy(model, [*table])
    filling.settle()


if __name__ == "__main__":
    main(int(sys.argv[1]))
