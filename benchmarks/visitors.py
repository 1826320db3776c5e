"""Fill DATABASE_URL with players who come every day: `python -m benchmarks.visitors PLAYERS VETERANS`.

Each has ten friends, eight notices, a rating, three matches in play, a challenge sent and one received. The last are
veterans, who have also played a year of daily boxes.
"""

import multiprocessing
import random
import sys
from collections import defaultdict
from typing import Any
from uuid import UUID, uuid4

from benchmarks import filling  # It sets Django up.

# isort: split
from django.db import connection

from accounts.models import Device, Friendship
from accounts.notices.models import InboxEntry
from accounts.notices.notice import Notice
from common import days, ids, times
from common.db import sql
from common.db.chunks import batches
from games import models
from games.contests import daily, hosting, scoring
from games.contests.models import Board, Contest, ContestKind
from games.engine import decide, lobby
from games.engine.draft import Draft
from games.engine.events import ContestBoard, Hold, Place
from games.engine.rules import Rules
from games.solver import hops
from games.store import listing, standings
from tests.support.ratings import corrections

NOTICES, DAYS, MOVES_MADE = 8, 365, 4
Tables = defaultdict[Any, list[sql.Row]]


def begin(setup: lobby.Setup, chance: random.Random, secret: bytes = b"", ago: int = 0) -> Draft:
    secret = secret or chance.randbytes(32)
    return Draft.of_new_match(ids.ordered_id(), lobby.create(setup, secret), secret, times.now() - ago * days.DAY)


def play(draft: Draft, chance: random.Random, moves: int = 100) -> Draft:
    draft.add(lobby.start_if_full(draft.match))
    for _ in range(moves):
        if draft.match.turn:
            draft.add(decide.move(draft.match, draft.secret, hops.choose(draft.match, "normal", chance)))
    return draft


def challenge(host: str, other: str, chance: random.Random) -> Draft:
    seats = (Place(0, "player", host), Place(1, "open"))
    return begin(lobby.Setup(Rules(), seats, "unlisted", None, False, host, held=(Hold(1, other),)), chance)


def add_player(tables: Tables, number: int, count: int) -> None:
    chance = random.Random(number)
    me, *friends = (str(filling.player_id((number + step) % count)) for step in (0, 1, 2, 3, 4, 5, -1, -2, -3, -4, -5))
    since = times.now() - days.DAY
    tables[Friendship] += [{"player_id": me, "other_id": one, "state": "friend", "since": since} for one in friends]
    for friend in friends[:NOTICES]:
        notice = Notice("match_finished", me, since, friend, str(uuid4()), detail="won")
        tables[InboxEntry].append(InboxEntry.columns(notice) | {"id": uuid4(), "is_read": chance.random() < 0.5})
    accepted, waiting = challenge(me, friends[1], chance), challenge(me, friends[2], chance)
    accepted.add(lobby.join(accepted.match, friends[1], invited=True))
    solo = begin(lobby.Setup(Rules(), (Place(0, "player", me),), "unlisted", None, False, me), chance)
    for draft in (play(accepted, chance, MOVES_MADE), play(solo, chance, MOVES_MADE), waiting):
        filling.add_match(tables, draft, chance)
    tables[models.HeldSeat] += listing.held_seat_rows(waiting.match)
    if number % 2:
        filling.add_match(tables, filling.play([me, friends[5]], True, chance), chance)


def add_year(tables: Tables, player: str, contests: list[Contest]) -> None:
    chance = random.Random(player)
    for ago, contest in enumerate(contests, 1):
        for number, secret in enumerate(contest.secrets, 1):
            setup = lobby.board_of(ContestBoard(str(contest.id), number, contest.ends_at), Rules(), player)
            draft = play(begin(setup, chance, bytes.fromhex(secret), ago), chance)
            filling.add_match(tables, draft, chance)
            tables[Board].append(scoring.board_row(draft.match, draft.entries))


def past_daily(ago: int) -> Contest:
    day = days.date_at(times.now()) - ago * days.DAY
    span = {"starts_at": days.midnight(day), "ends_at": days.midnight(day + days.DAY)}
    return hosting.new(daily.BOARDS, Rules(), kind=ContestKind.DAILY, date=day, closed_at=times.now(), **span)


def write(add: Any, calls: list[tuple[Any, ...]]) -> None:
    tables: Tables = defaultdict(list)
    for arguments in calls:
        add(tables, *arguments)
    filling.copy_all(tables)


def main(count: int, veterans: int) -> None:
    everyone: list[UUID] = filling.add_players(count)
    contests = Contest.objects.bulk_create(past_daily(ago) for ago in range(1, DAYS + 1) if veterans)
    work: list[Any] = [(add_year, [(str(player), contests)]) for player in everyone[count - veterans :]]
    work += [(add_player, [(number, count) for number in batch]) for batch in batches(range(count), 200)]
    connection.close()
    with multiprocessing.get_context("fork").Pool() as pool:
        pool.starmap(write, work, chunksize=1)
    sql.run("ANALYZE")
    sql.upsert(models.Rating, corrections())
    for batch in batches(everyone):
        standings.recount(batch)
    scoring.Boards().rebuild_totals()
    Device.objects.update(last_seen=times.now() - days.DAY)
    filling.settle()


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
