"""Fill DATABASE_URL with finished matches: `python -m benchmarks.filling PLAYERS MATCHES`.

The real engine plays them and the store's own functions derive their rows, but they are written in bulk.
Half are rated. They spread over 60 days, and player 0 sits in one of every fifty.
"""

import multiprocessing
import random
import sys
from collections import defaultdict
from collections.abc import Mapping
from datetime import timedelta
from itertools import product
from typing import Any
from uuid import UUID

import django
import orjson

django.setup()

from django.db import connection, transaction

from accounts.models import Device, Player
from accounts.models.player import CODE_LENGTH
from accounts.services.auth.tokens import hash_token
from common import days, ids, times
from common.db import sql
from common.db.chunks import batches
from common.text import codes
from config.startup import prepare_database
from games import models
from games.activity.models import Day
from games.engine import decide, lobby
from games.engine.draft import Draft
from games.engine.events import Place
from games.engine.rules import Rules
from games.services import integrity
from games.solver import hops
from games.solver.results import results as results_of
from games.store import invites, listing, results, standings
from tests.support.ratings import corrections

BATCH = 500
SEATS = (Place(0, "open"), Place(1, "open"))


def player_id(number: int) -> UUID:
    return UUID(int=random.Random(number).getrandbits(128), version=4)


def member(key: UUID, name: str, code: str) -> Player:
    """With all that `Player.save` works out, or the server would fill it in while it is being measured."""
    player = Player(id=key, name=name, username=name, code=code, is_guest=False, password="!")
    player.work_out_keys()
    return player


def play(players: list[str], rated: bool, chance: random.Random) -> Draft:
    secret, at = chance.randbytes(32), times.now() - timedelta(seconds=chance.randrange(60 * 24 * 3600))
    created = lobby.create(lobby.Setup(Rules(), SEATS, "public", 30, quick=True, host=None), secret)
    draft = Draft.of_new_match(ids.ordered_id(), created, secret, at)
    for player in players:
        draft.add(lobby.join(draft.match, player, invited=True))
    draft.add(lobby.start_if_full(draft.match, rated))
    while draft.match.turn:
        draft.add(decide.move(draft.match, secret, hops.choose(draft.match, "normal", chance)))
    return draft


def add_match(tables: defaultdict[Any, list[sql.Row]], draft: Draft, chance: random.Random) -> None:
    own: sql.Row = {"match_id": draft.match.id}
    code = "".join(chance.choices(codes.ALPHABET, k=invites.LENGTH))
    tables[models.Secret].append(own | {"dice": draft.secret, "invite_code": code})
    tables[models.Event] += [
        own | {"seq": seq, "at": at, "type": event.type, "data": orjson.dumps(event.data()).decode()}
        for seq, at, event in draft.entries
    ]
    tables[models.Match].append(listing.match_row(draft.match))
    tables[models.Participant] += listing.participant_rows(draft.match)
    if found := results_of(draft.match, draft.entries):
        tables[models.Result] += results.result_rows(draft.match, found)
        tables[models.Rating] += results.rating_rows(draft.match, found)


def write_batch(first: int, players: int) -> None:
    chance, tables = random.Random(first), defaultdict[Any, list[sql.Row]](list)
    for number in range(first, first + BATCH):
        one, other = chance.sample(range(1, players), 2)
        draft = play([str(player_id(one if number % 50 else 0)), str(player_id(other))], number % 2 == 0, chance)
        add_match(tables, draft, chance)
    copy_all(tables)


@transaction.atomic
def copy_all(tables: Mapping[Any, list[sql.Row]]) -> None:
    for model, table in tables.items():
        copy(model, table)


def copy(model: Any, table: list[sql.Row]) -> None:
    if not table:
        return
    statement = f"COPY {model._meta.db_table} ({', '.join(table[0])}) FROM STDIN"
    with connection.cursor() as cursor, cursor.copy(statement) as copying:
        for row in table:
            copying.write_row([*row.values()])


def settle() -> None:
    # Or the server would count the new players while it is being measured.
    Day.objects.update_or_create(date=days.date_at(times.now()), defaults={"counted_until": times.now()})
    with connection.cursor() as cursor:
        cursor.execute("VACUUM ANALYZE")
        cursor.execute("CHECKPOINT")


def add_players(players: int) -> list[UUID]:
    """To a new database. A player's token is their name."""
    prepare_database()
    names = {player_id(number): f"player{number}" for number in range(players)}
    friend_codes = map("".join, product(codes.ALPHABET, repeat=CODE_LENGTH))
    Player.objects.bulk_create(member(key, name, next(friend_codes)) for key, name in names.items())
    Device.objects.bulk_create(Device(player_id=key, token_hash=hash_token(name)) for key, name in names.items())
    return [*names]


def main(players: int, matches: int) -> None:
    everyone = add_players(players)
    connection.close()
    with multiprocessing.get_context("fork").Pool() as pool:
        pool.starmap(write_batch, [(first, players) for first in range(0, matches, BATCH)], chunksize=1)
    sql.run("ANALYZE")
    sql.upsert(models.Rating, corrections())
    for batch in batches(everyone):
        standings.recount(batch)
    settle()
    for match_id in models.Match.objects.values_list("id", flat=True)[:100]:
        assert integrity.verify_match(str(match_id)) is None


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
