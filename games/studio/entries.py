"""What goes in the feed. Entries hold ids and numbers, and never a name."""

from datetime import datetime
from functools import partial
from typing import Any

from accounts import signals
from accounts import store as accounts
from common.api.parsing import Json
from common.times import stamp
from games.contests import closing, daily, hosting
from games.contests import store as contests
from games.contests.models import Contest
from games.contests.standings import Standings
from games.engine.draft import Draft
from games.engine.events import SeatResigned
from games.engine.state import Match, Seat
from games.store import log, projections
from games.studio import feed


def connect() -> None:
    # After the contests' own, whose rows a streak is read from.
    projections.register(Endings())
    signals.created.connect(_on_created)
    signals.registered.connect(_on_registered)
    signals.deleted.connect(_on_deleted)
    signals.merged.connect(_on_merged)
    signals.banned.connect(_on_banned)
    signals.unbanned.connect(_on_unbanned)
    signals.reported.connect(_on_reported)
    closing.ended.connect(_on_contest_ended)


class Endings(projections.Projection):
    """It has no `rows`, so `rebuild` adds no entry."""

    def follow(self, before: Match, draft: Draft, cause: str | None) -> projections.Write | None:
        if draft.match.ended_at and draft.match.status != before.status:
            return partial(_add_ending, before, draft.match, draft.at)
        return None


def _add_ending(before: Match, match: Match, at: datetime) -> None:
    """One change may both end a match and void it."""
    if not before.ended_at:
        feed.add("match_ended", _ended(match), at)
    if match.status == "voided":
        feed.add("match_voided", {"match": match.id}, at)
    elif match.status == "finished" and match.contest and match.contest.board == daily.BOARDS:
        _add_if_daily(hosting.find(match.contest.id), match.players[0], at)


def _ended(match: Match) -> Json:
    return {
        "match": match.id,
        "status": "finished" if match.result else "cancelled",
        "rated": match.rated,
        "contest": match.contest and match.contest.id,
        "seats": [_seat(match, seat) for seat in match.seats],
    }


def _seat(match: Match, seat: Seat) -> Json:
    won = match.result is not None and seat.number in match.result.winners
    return seat.place._asdict() | {"score": seat.score, "won": won, "resigned": seat.resigned, "rolls": seat.rolls}


def _add_if_daily(contest: Contest, player: str, at: datetime) -> None:
    """Deleting an account resigns its board, which finishes nobody's daily box."""
    if contest.date and accounts.names_of([player]):
        boards = [str(board.match_id) for board in contests.boards([str(contest.id)], [player])]
        counts = {"streak": daily.streak(player, contest).days, "resigned": len(log.logs(boards, [SeatResigned.type]))}
        feed.add("daily_finished", {"player": player, "date": contest.date.isoformat()} | counts, at)


def _on_created(player: str, **signal: Any) -> None:
    feed.add("player_created", {"player": player})


def _on_registered(player: str, **signal: Any) -> None:
    feed.add("player_registered", {"player": player})


def _on_deleted(player: str, **signal: Any) -> None:
    feed.add("player_deleted", {"player": player})


def _on_merged(guest: str, player: str, **signal: Any) -> None:
    feed.add("player_merged", {"from": guest, "to": player})


def _on_banned(player: str, until: datetime | None, **signal: Any) -> None:
    feed.add("player_banned", {"player": player, "until": until and stamp(until)})


def _on_unbanned(player: str, **signal: Any) -> None:
    feed.add("player_unbanned", {"player": player})


def _on_reported(report: str, player: str, **signal: Any) -> None:
    feed.add("report_made", {"report": report, "player": player})


def _on_contest_ended(contest: Contest, **signal: Any) -> None:
    winners = [row["player"]["id"] for row in Standings(contest).winners()]
    feed.add("contest_ended", {"contest": str(contest.id), "winners": winners})
