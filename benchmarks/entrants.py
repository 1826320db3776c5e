"""Fill DATABASE_URL with one public contest of three boards: `python -m benchmarks.entrants PLAYERS`.

The first 100 players have not begun. One in twenty of the others has begun a last board, which has its events.
The finished boards have only their rows, with made-up scores.
"""

import random
import sys
from collections import defaultdict
from typing import Any
from uuid import uuid4

from benchmarks import filling  # It sets Django up.

# isort: split
from common import ids, times
from common.db import sql
from games.contests import hosting, scoring
from games.contests.models import Board, Entrant
from games.engine import lobby
from games.engine.draft import Draft
from games.engine.events import ContestBoard

NEWCOMERS, BOARDS = 100, 3


def main(count: int) -> None:
    chance, tables = random.Random(0), defaultdict[Any, list[sql.Row]](list)
    players = filling.add_players(count)
    (contest := hosting.plan("public", "Launch day", BOARDS)).save()
    last, secret = ContestBoard(str(contest.id), BOARDS, contest.ends_at), bytes.fromhex(contest.secrets[-1])
    for number, player in enumerate(players[NEWCOMERS:]):
        own: sql.Row = {"contest_id": contest.id, "player_id": player}
        scores = [(chance.randrange(25), chance.choice([0, 0, round(chance.random(), 1)])) for _ in range(BOARDS)]
        if number % 20 == 0:
            scores.pop()
            created = lobby.create(lobby.board_of(last, contest.rules, str(player)), secret)
            draft = Draft.of_new_match(ids.ordered_id(), created, secret, times.now())
            draft.add(lobby.start_if_full(draft.match))
            filling.add_match(tables, draft, chance)
            tables[Board].append(scoring.board_row(draft.match, draft.entries))
        tables[Board] += [
            {"match_id": uuid4(), **own, "number": board, "status": "finished", "score": score, "par": 0, "lost": lost}
            for board, (score, lost) in enumerate(scores, 1)
        ]
        total, lost = map(sum, zip(*scores, strict=True))
        tables[Entrant].append(own | {"boards": len(scores), "total": total, "lost": round(lost, scoring.PLACES)})
    for model, table in tables.items():
        filling.copy(model, table)
    filling.settle()


if __name__ == "__main__":
    main(int(sys.argv[1]))
