"""This app's hand-written queries. They are those that every player of the daily box makes."""

from collections.abc import Collection

from accounts.store import NOT_BANNED
from common import times
from common.db import sql
from games.contests.models import COUNTING, Board

_PLAYERS = f"SELECT {{id}}, COUNT(*) FROM contests_entrant WHERE {{among}} AND {NOT_BANNED} GROUP BY contests_entrant.contest_id"


def count_players(contests: Collection[str]) -> dict[str, int]:
    return dict(sql.by_ids(_PLAYERS, "contest_id", contests, times.now()))


def boards(contests: Collection[str], players: Collection[str]) -> list[Board]:
    """By number. Where a merge has replaced a board, only the one that counts is listed."""
    (in_them, contest_ids), (theirs, player_ids) = sql.among("contest_id", contests), sql.among("player_id", players)
    rows = sql.select(Board, f"WHERE {in_them} AND {theirs}", contest_ids, player_ids)
    ordered = sorted(rows, key=lambda board: (board.number, board.status in COUNTING, board.match_id))
    return [*{(board.contest_id, board.player_id, board.number): board for board in ordered}.values()]
