"""What each board scores, and each entrant's sums. All of it follows from the boards' events."""

import math
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from functools import partial
from typing import Any
from uuid import UUID

from django.db.models import QuerySet

from common.db import sql
from common.db.sql import Row
from games.contests import store
from games.contests.models import Board, Contest, Entrant
from games.engine import decide
from games.engine.draft import Draft
from games.engine.events import Entry
from games.engine.evolve import replay
from games.engine.state import Match
from games.services.play import bots
from games.solver.advice import Adviser, Aim
from games.solver.analysis import analyse
from games.store import append, checks, listing, log
from games.store.projections import Projection, Write

# Losses that differ by less are equal, whatever order they were added in.
PLACES = 9


class Boards(Projection):
    tables = {Board: "match_id"}

    def follow(self, before: Match, draft: Draft, cause: str | None) -> Write | None:
        match = draft.match
        if match.contest is None or not listing.are_affected(before, match):
            return None
        if match.status == "cancelled" and before.status == "playing":
            return partial(sql.upsert, Board, [board_row(match, ())])
        entries = append.whole_log(before, draft) if match.status == "finished" else ()
        return partial(_write, board_row(match, entries, bots.when_cold), {*before.players, *match.players})

    def rows(self, match: Match, entries: Sequence[Entry]) -> Mapping[Any, Sequence[Row]]:
        return {Board: [board_row(match, entries)] if match.contest else []}

    def check(self, match_ids: Collection[str]) -> Iterator[tuple[str, str]]:
        boards, secret_of = Board.objects.filter(match_id__in=match_ids), log.secrets(match_ids)
        for match_id, contest, secrets, number in boards.values_list(
            "match_id", "contest", "contest__secrets", "number"
        ):
            if [secret_of.get(str(match_id), b"").hex()] != secrets[number - 1 : number]:
                yield str(match_id), f"its secret is not that of contest {contest}"

    def totals(self, match_id: str | None) -> Iterator[checks.Totals]:
        if match_id:
            return (_sums(contest, [one]) for contest, one in _board(match_id).values_list("contest_id", "player_id"))
        return (_sums(contest, _players_in(contest)) for contest in Contest.objects.values_list("id", flat=True))


def board_row(match: Match, entries: Sequence[Entry], when_cold: Callable[[], None] = lambda: None) -> Row:
    assert match.contest
    row: Row = {"match_id": UUID(match.id), "contest_id": UUID(match.contest.id), "player_id": UUID(match.players[0])}
    row |= {"number": match.contest.board, "status": match.status, "score": None, "par": None, "lost": None}
    if match.status != "finished":
        return row
    lost = sum(turn.mistakes for turn in analyse(match.id, entries, "score", when_cold))
    best = best_play(replay(match.id, entries[:2]), bytes.fromhex(str(match.secret))).match
    return row | {"score": _score(match), "par": _score(best), "lost": round(lost, PLACES)}


def best_play(start: Match, secret: bytes) -> Draft:
    """The solver's first choices, with the same dice."""
    draft, adviser = Draft(start, secret, start.updated_at), Adviser(Aim(start.rules, "score"))
    while turn := draft.match.turn:
        choices = adviser.choices(draft.match.seats[0].open, sum(turn.dice))
        draft.add(decide.move(draft.match, secret, choices[0].move))
    return draft


def _score(match: Match) -> int:
    """Also of a board that was resigned."""
    return match.rules.score(match.seats[0].open)


def _write(row: Row, players: Collection[str]) -> None:
    sql.upsert(Board, [row])
    _recount(row["contest_id"], [*map(UUID, players)])


def _lock(contest: UUID, players: Collection[UUID]) -> None:
    """Lock their rows, making any that are missing. A void may race the player's next board."""
    sql.upsert(Entrant, [{"contest_id": contest, "player_id": one} for one in sorted(players)], {"total": "old.total"})


def _recount(contest: UUID, players: Collection[UUID]) -> None:
    _lock(contest, players)
    sql.upsert(Entrant, expected := _expected(contest, players))
    if gone := set(players) - {row["player_id"] for row in expected}:
        Entrant.objects.filter(contest_id=contest, player_id__in=gone).delete()


def _expected(contest: UUID, players: Collection[UUID]) -> list[Row]:
    finished: dict[UUID, list[tuple[int, float]]] = defaultdict(list)
    for player, score, lost in store.scores(contest, [*map(str, players)]):
        finished[UUID(player)] += [] if score is None or lost is None else [(score, lost)]
    return [
        {"contest_id": contest, "player_id": player, "boards": len(scored), "total": sum(score for score, _ in scored)}
        | {"lost": round(math.fsum(lost for _, lost in scored), PLACES)}
        for player, scored in finished.items()
    ]


def _players_in(contest: UUID) -> set[UUID]:
    named = (table.objects.filter(contest_id=contest).values_list("player_id", flat=True) for table in (Board, Entrant))
    return set[UUID]().union(*named)


def _sums(contest: UUID, players: Collection[UUID]) -> checks.Totals:
    def read(some: list[UUID]) -> tuple[Any, list[Row]]:
        return Entrant.objects.filter(contest_id=contest, player_id__in=some).values(), _expected(contest, some)

    where = f"in contest {contest}, "
    return checks.Totals(Entrant, players, read, partial(_lock, contest), partial(_recount, contest), where)


def _board(match_id: str) -> QuerySet[Board]:
    return Board.objects.filter(match_id=match_id)
