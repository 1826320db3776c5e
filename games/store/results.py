"""Enter a finished match in the statistics, or strike it from them, in the transaction of the event that does so."""

from collections.abc import Sequence
from uuid import UUID

from common.db import database, sql
from common.db.sql import Row
from games import models
from games.engine.state import Match
from games.solver.results import Result
from games.store import ratings, rerating, standings


def result_rows(match: Match, results: Sequence[Result]) -> list[Row]:
    rows = [result._asdict() | _key(match, result) | {"rated": match.rated} for result in results]
    return [{name: value for name, value in row.items() if name not in ("player", "place")} for row in rows]


def rating_rows(match: Match, results: Sequence[Result]) -> list[Row]:
    """Without the skills, which depend on other matches."""
    return [_key(match, result) | {"place": result.place} for result in results if match.rated]


def enter(match: Match, results: Sequence[Result]) -> None:
    sql.insert(models.Result, rows := result_rows(match, results))
    if match.rated:
        ratings.lock(shared=True)
    # This locks the players' totals, so that none of their other matches is rated meanwhile.
    standings.add(rows, {})
    if match.rated:
        sql.insert(models.Rating, rating_rows(match, results))
        rated = ratings.work_out(_position(match), len(results))
        sql.upsert(models.Rating, rated.wrong)
        standings.add([], rated.current)
        if rated.followed:
            _rerate_what_follows(match)


def strike(match: Match) -> None:
    if match.rated:
        ratings.lock(shared=True)
        _rerate_what_follows(match)
    models.Result.objects.filter(match_id=match.id).delete()
    models.Rating.objects.filter(match_id=match.id).delete()
    standings.recount({UUID(player) for player in match.players})


def hand_over(match: Match, guest: str, player: str) -> None:
    """A guest plays no rated match, so no rating changes."""
    old, new = UUID(guest), UUID(player)
    theirs = models.Result.objects.filter(match_id=match.id, player_id=old)
    if rows := [dict(row) | {"player_id": new} for row in theirs.values()]:
        standings.lock([old, new])
        theirs.delete()
        sql.insert(models.Result, rows)
        standings.add(rows, {})
        standings.recount([old])


def _rerate_what_follows(match: Match) -> None:
    """That is seldom much, and is then done before the answer. The rest is left to a worker."""
    rerating.mark(_position(match))
    database.after_commit(rerating.rerate.run_briefly)


def _position(match: Match) -> ratings.Position:
    assert match.ended_at
    return ratings.Position(match.ended_at, UUID(match.id))


def _key(match: Match, result: Result) -> Row:
    return {"match_id": UUID(match.id), "player_id": UUID(result.player), "ended_at": match.ended_at}
