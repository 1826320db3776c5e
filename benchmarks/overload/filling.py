"""Fill DATABASE_URL for `overload`: `python -m benchmarks.overload.filling SHAPE PLAYERS SIZE` prints what it made.

The players are those of `filling`, with the tests' password.
"""

import multiprocessing
import random
import sys
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import Any

import django
import orjson

django.setup()

# ruff: noqa: E402
from django.contrib.auth.hashers import make_password
from django.db import connection

from accounts.models import Player
from benchmarks import filling
from common import ids, times
from common.db.chunks import batches
from config.startup import prepare_database
from games import models
from games.engine import decide, lobby
from games.engine.draft import Draft
from games.engine.events import Place
from games.engine.rules import Rules
from games.services import present
from games.solver import hops
from games.store.details import Details
from tests.support.client import PASSWORD


def pool(players: int, matches: int) -> Any:
    """Player N hosts match N, which has just begun. Every other one has a clock."""
    chance = random.Random(0)
    drafts = [_local(host, 2, Rules(wins_needed=5), 600 if host % 2 else None, chance) for host in range(matches)]
    _store(drafts, chance)
    return [present.match_json(draft.match, Details()) for draft in drafts]


def listed(players: int, matches: int) -> Any:
    """Public matches that have just begun, with no clock. Return the id of one."""
    chance = random.Random(0)
    drafts = [_local(host, 8, Rules(), None, chance, "public") for host in range(matches)]
    _store(drafts, chance)
    return drafts[0].match.id


def long(players: int, events: int) -> Any:
    """One match of 64 seats, still being played."""
    chance = random.Random(0)
    while True:
        draft = _local(0, 64, Rules(tiles=12, wins_needed=5), None, chance)
        while draft.match.turn and draft.match.version < events:
            draft.add(decide.move(draft.match, draft.secret, hops.choose(draft.match, "easy", chance)))
        if draft.match.turn:
            _store([draft], chance)
            return {"id": draft.match.id, "version": draft.match.version}


def rivals(players: int, matches: int) -> Any:
    """Players 0 and 1 have played every match."""
    _play_all([(0, 1)] * matches, rated=False)


def rated(players: int, matches: int) -> Any:
    """Every match is rated. Return the oldest, its players and the newest one's, and the numbers of other players."""
    chance = random.Random(0)
    _play_all([chance.sample(range(players), 2) for _ in range(matches)], rated=True)
    ratings = models.Rating.objects.order_by("ended_at", "match_id")
    ends = [*ratings[:2], *ratings.reverse()[:2]]
    watched = [row.player_id for row in ends]
    others = [number for number in range(players) if filling.player_id(number) not in watched]
    return {"oldest": ends[0].match_id, "players": watched, "others": others}


def _local(
    host: int, seats: int, rules: Rules, clock: int | None, chance: random.Random, visibility: str = "unlisted"
) -> Draft:
    places, secret = tuple(Place(seat, "local") for seat in range(seats)), chance.randbytes(32)
    setup = lobby.Setup(rules, places, visibility, clock, quick=False, host=str(filling.player_id(host)))
    draft = Draft.of_new_match(ids.ordered_id(), lobby.create(setup, secret), secret, times.now())
    draft.add(lobby.start_if_full(draft.match))
    return draft


def _play_all(pairs: Sequence[Sequence[int]], rated: bool) -> None:
    connection.close()
    with multiprocessing.get_context("fork").Pool() as workers:
        workers.starmap(_play, [(seed, batch, rated) for seed, batch in enumerate(batches(pairs))], chunksize=1)


def _play(seed: int, pairs: Iterable[Sequence[int]], rated: bool) -> None:
    chance = random.Random(seed)
    _store([filling.play([str(filling.player_id(n)) for n in pair], rated, chance) for pair in pairs], chance)


def _store(drafts: Iterable[Draft], chance: random.Random) -> None:
    tables = defaultdict[Any, list[Any]](list)
    for draft in drafts:
        filling.add_match(tables, draft, chance)
        guests = [seat.number for seat in draft.match.seats if seat.kind == "local"]
        tables[models.LocalName] += [{"match_id": draft.match.id, "seat": n, "name": f"Seat {n}"} for n in guests]
    filling.copy_all(tables)


SHAPES: dict[str, Callable[[int, int], Any]] = {shape.__name__: shape for shape in (pool, listed, long, rivals, rated)}


def main(shape: str, players: int, size: int) -> None:
    prepare_database()
    made = SHAPES[shape](players, size)
    # Given no matches of its own to play, it adds the players, and the ratings and standings of those that it finds.
    filling.main(players, 0)
    Player.objects.update(password=make_password(PASSWORD))
    print(orjson.dumps(made).decode())


if __name__ == "__main__":
    main(sys.argv[1], *map(int, sys.argv[2:]))
