"""Contests as the API shows them."""

import math
from collections import defaultdict
from collections.abc import Collection, Sequence
from datetime import date

from django.conf import settings
from django.utils.formats import number_format
from django.utils.translation import gettext

from common import branding, times
from common.times import stamp
from games.contests import daily, standings, store
from games.contests.models import Board, Contest
from games.contests.scoring import PLACES
from games.engine import dice
from games.engine.events import Json
from games.engine.rules import DEFAULTS

# By the most points that a board lost. They tell of the player's choices, and nothing of the dice.
_MARKS = {0: "🟩", 1: "🟨", math.inf: "🟥"}
_UNPLAYED, _SHUT = "⬜", "⭐"


def show(contest: Contest, viewer: str | None) -> Json:
    return show_many([contest], viewer)[0]


def show_daily(day: date | None, viewer: str | None) -> Json:
    shown = show(contest := daily.of(day), viewer)
    return shown | {"streak": daily.streak(viewer, daily.today() if day else contest)._asdict()} if viewer else shown


def show_many(contests: Sequence[Contest], viewer: str | None) -> list[Json]:
    by_id, boards = {str(contest.id): contest for contest in contests}, defaultdict(list)
    for board in store.boards(by_id, [viewer]) if viewer else ():
        boards[str(board.contest_id)].append(board)
    players, ranks = standings.count_players(by_id), standings.ranks_of(viewer, boards) if viewer else {}
    winners = standings.winners_of([id for id, contest in by_id.items() if contest.status == "ended"])
    return [
        _shown(contest, players.get(id, 0), _mine(contest, ranks.get(id), boards[id]) if id in boards else None)
        | {"winners": [player._asdict() for player in winners[id]] if id in winners else None}
        for id, contest in by_id.items()
    ]


def _shown(contest: Contest, players: int, mine: Json | None) -> Json:
    return {
        "id": str(contest.id),
        "kind": contest.kind,
        "name": str(contest),
        "date": contest.date and contest.date.isoformat(),
        "host": contest.host_id and str(contest.host_id),
        "status": contest.status,
        "starts_at": stamp(contest.starts_at),
        "ends_at": stamp(contest.ends_at),
        "rules": DEFAULTS | contest.stored_rules,
        "boards": contest.boards,
        "players": players,
        "commitments": [dice.commitment(bytes.fromhex(secret)) for secret in contest.secrets],
        "secrets": contest.secrets if contest.is_over else None,
        "me": mine,
    }


def with_boards(contest: Contest, rows: Sequence[Json]) -> list[Json]:
    """Add their `matches` to rows of the standings, once anyone may read those."""
    if times.now() < contest.ends_at:
        return [row | {"matches": None} for row in rows]
    theirs = defaultdict(list)
    for board in store.boards([str(contest.id)], [row["player"]["id"] for row in rows]):
        theirs[str(board.player_id)].append(str(board.match_id))
    return [row | {"matches": theirs[row["player"]["id"]]} for row in rows]


def names(ids: Collection[str]) -> dict[str, str]:
    return {str(contest.id): str(contest) for contest in store.contests(ids)}


def _mine(contest: Contest, rank: int | None, boards: Sequence[Board]) -> Json:
    total, lost = (
        sum(board.score or 0 for board in boards),
        round(math.fsum(board.lost or 0 for board in boards), PLACES),
    )
    results = [
        {"board": board.number, "match": str(board.match_id), "status": board.status}
        | {"score": board.score, "par": board.par, "lost": board.lost}
        for board in boards
    ]
    share = _share(contest, boards, total, lost)
    return {"rank": rank, "total": total, "lost": lost, "share": share, "results": results}


def _share(contest: Contest, boards: Sequence[Board], total: int, lost: float) -> str:
    by_number = {board.number: board for board in boards}
    marks = "".join(_mark(by_number.get(number)) for number in range(1, contest.boards + 1))
    # Where tiles are read as digits, differences of scores run to billions and tell a player nothing.
    is_summed = contest.rules.scoring == "sum"
    pattern = gettext("Score %(total)s, with %(lost)s lost to my choices") if is_summed else gettext("Score %(total)s")
    summary = pattern % {"total": total, "lost": number_format(round(lost, 2), 2)}
    if total < sum(board.par or 0 for board in boards):
        summary += " · " + gettext("Better than par!")
    link = "daily" if contest.date and not contest.is_over else f"contests/{contest.id}"
    return "\n".join([f"{branding.game_name()} · {contest}", marks, summary, f"{settings.PUBLIC_URL}/{link}"])


def _mark(board: Board | None) -> str:
    if board is None or board.lost is None:
        return _UNPLAYED
    return _SHUT if board.score == 0 else next(mark for most, mark in _MARKS.items() if board.lost <= most)
