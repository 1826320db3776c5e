"""Matches as the API shows them: the same to everyone who may see them."""

from collections.abc import Mapping, Sequence

from accounts.models import ERASED_NAME
from common import branding, times
from common.times import stamp
from games.engine.events import Json
from games.engine.state import Match, Seat
from games.store import details, heartbeat
from games.store.details import Details


def show(match: Match) -> Json:
    return match_json(match, details.of(match))


def hidden_from_staff(shown: Json) -> bool:
    """Staff have not played a contest's board, and may yet. So until its end they see no more of it than anyone."""
    return bool(shown["contest"]) and stamp(times.now()) < shown["contest"]["ends_at"]


def show_past(match: Match) -> Json:
    """With the deadline that the log gives, which a later outage must not move."""
    shown = show(match)
    if match.deadline:
        shown["turn"]["deadline"] = stamp(match.deadline)
    return shown


def show_many(matches: Sequence[Match]) -> list[Json]:
    return [match_json(match, found) for match, found in zip(matches, details.of_many(matches), strict=True)]


def match_json(match: Match, found: Details) -> Json:
    return {
        "id": match.id,
        "version": match.version,
        "status": match.status,
        "visibility": match.visibility,
        "quick": match.quick,
        "rated": match.rated,
        "clock_seconds": match.clock_seconds,
        "rules": match.rules._asdict(),
        "host": match.host,
        "created_at": stamp(match.created_at),
        "updated_at": stamp(match.updated_at),
        "started_at": match.started_at and stamp(match.started_at),
        "ended_at": match.ended_at and stamp(match.ended_at),
        "round": match.round,
        "seats": [_seat_json(seat, found) for seat in match.seats],
        "turn": _turn_json(match),
        "result": match.result._asdict() if match.result else None,
        "rematch": match.rematch,
        "rematch_of": found.rematch_of,
        "contest": match.contest and match.contest.as_json(),
        "fairness": {"commitment": match.commitment, "secret": match.secret},
    }


def _seat_json(seat: Seat, found: Details) -> Json:
    awaited = seat.held_for if seat.kind == "open" else None
    person = str(seat.number) if seat.kind == "local" else seat.player or awaited
    return {
        "seat": seat.number,
        "kind": seat.kind,
        "player": seat.player,
        "name": _name(seat, found.names),
        "username": found.usernames.get(seat.player or ""),
        "avatar": found.avatars.get(seat.player or ""),
        "level": seat.level,
        "open": seat.open,
        "score": seat.score,
        "wins": seat.wins,
        "resigned": seat.resigned,
        "held_for": awaited and {"id": awaited, "name": found.names.get(awaited, ERASED_NAME)},
        "deleted": person is not None and person not in found.names,
    }


def _name(seat: Seat, names: Mapping[str, str]) -> str | None:
    if seat.kind == "open":
        return None
    if seat.kind == "bot":
        return branding.bot_name()
    return names.get(seat.player or str(seat.number), ERASED_NAME)


def _turn_json(match: Match) -> Json | None:
    if (turn := match.turn) is None:
        return None
    deadline = match.deadline_after(heartbeat.resumed_at)
    return {
        "seat": turn.seat,
        "action": "shut" if turn.dice else "roll",
        "dice": turn.dice,
        "options": match.options,
        "dice_allowed": () if turn.dice else match.rules.dice_allowed(match.seat(turn.seat).open),
        "deadline": deadline and stamp(deadline),
    }
