"""This app's hand-written queries. They are those that every player of the daily box makes."""

from collections.abc import Collection
from datetime import datetime
from uuid import UUID

from accounts.store import NOT_BANNED
from common import times
from common.db import sql
from games.contests.models import COUNTING, Board, Contest

_PLAYERS = f"""
SELECT {{id}}, COUNT(*) FROM contests_entrant AS entrant WHERE {{among}} AND {NOT_BANNED} GROUP BY entrant.contest_id
"""
_SUMS = f"""
SELECT {{id}}, COUNT(*), SUM(boards) FROM contests_entrant AS entrant
WHERE {{among}} AND {NOT_BANNED} GROUP BY entrant.contest_id
"""
_DAYS = """
SELECT starts_at, ends_at, off_since, 1 FROM contests_entrant JOIN contests_contest ON id = contest_id
WHERE player_id = %s AND boards = %s AND kind = 'daily'
UNION ALL
SELECT starts_at, ends_at, off_since, 0 FROM contests_contest WHERE kind = 'daily' AND cancelled_at IS NOT NULL
"""
_SCORES = """
SELECT {id}, score, lost FROM contests_board WHERE {among} AND contest_id = %s
AND EXISTS (SELECT 1 FROM accounts_player WHERE id = player_id AND deleted_at IS NULL)
"""
_ON_ITS_WAY = """
SELECT 1 FROM contests_board
WHERE player_id IN (SELECT guest_id FROM games_merge WHERE player_id = %s AND ended_at IS NULL) AND contest_id = %s
"""
# A daily contest's `starts_at`, `ends_at` and `off_since`.
Day = tuple[datetime, datetime, datetime | None]


def contests(ids: Collection[str]) -> list[Contest]:
    wanted, listed = sql.among("id", ids)
    return sql.select(Contest, f"WHERE {wanted}", listed)


def latest_daily(now: datetime) -> Contest | None:
    """A server whose clock is or was ahead may have made later ones."""
    found = sql.select(Contest, "WHERE kind = 'daily' AND starts_at <= %s ORDER BY starts_at DESC LIMIT 1", now)
    return found[0] if found else None


def days_of(player: str, boards: int) -> tuple[set[Day], set[Day]]:
    """The days on which the player finished this many boards, and those that staff cancelled."""
    cancelled, done = days = (set[Day](), set[Day]())
    for starts_at, ends_at, off_since, is_done in sql.run(_DAYS, [UUID(player), boards]):
        days[is_done].add((starts_at, ends_at, off_since))
    return done, cancelled


def scores(contest: UUID, players: Collection[str]) -> list[tuple[str, int | None, float | None]]:
    """Each board's player, score and points lost. Erased players are left out."""
    return sql.by_ids(_SCORES, "player_id", players, contest)


def has_a_board_on_its_way(contest: UUID, player: str) -> bool:
    """From a guest who is being merged into the player."""
    return bool(sql.run(_ON_ITS_WAY, [UUID(player), contest]))


def count_players(contests: Collection[str]) -> dict[str, int]:
    return dict(sql.by_ids(_PLAYERS, "contest_id", contests, times.now()))


def sums(contests: Collection[str]) -> dict[str, list[int]]:
    """How many players have begun each, and how many boards they have finished."""
    return {contest: counts for contest, *counts in sql.by_ids(_SUMS, "contest_id", contests, times.now())}


def boards(contests: Collection[str], players: Collection[str]) -> list[Board]:
    """By number. Where a merge has replaced a board, only the one that counts is listed."""
    (in_them, contest_ids), (theirs, player_ids) = sql.among("contest_id", contests), sql.among("player_id", players)
    rows = sql.select(Board, f"WHERE {in_them} AND {theirs}", contest_ids, player_ids)
    ordered = sorted(rows, key=lambda board: (board.number, board.status in COUNTING, board.match_id))
    return [*{(board.contest_id, board.player_id, board.number): board for board in ordered}.values()]
