"""Apply events to a match. Nothing here refuses an event: `decide` did that before it was stored."""

from collections.abc import Iterable, Iterator
from datetime import datetime
from typing import Any

from games.engine import events as e
from games.engine.state import Match, Result, Seat, Turn


def begin(match_id: str, entry: e.Entry) -> Match:
    created = entry.event
    assert isinstance(created, e.MatchCreated)
    held = dict(created.held)
    return Match(
        id=match_id,
        version=entry.seq,
        created_at=entry.at,
        updated_at=entry.at,
        rules=created.rules,
        seats=tuple(Seat(*place, created.rules.full_box, held_for=held.get(place.seat)) for place in created.seats),
        visibility=created.visibility,
        clock_seconds=created.clock_seconds,
        quick=created.quick,
        host=created.host,
        commitment=created.commitment,
        limits=created.limits,
        contest=created.contest,
    )


def evolve(match: Match, entry: e.Entry) -> Match:
    idle_since = (match.idle_since or match.updated_at) if isinstance(entry.event, e.PlayerMerged) else None
    return _apply(match, entry.event, entry.at)._replace(version=entry.seq, updated_at=entry.at, idle_since=idle_since)


def states(match_id: str, entries: Iterable[e.Entry]) -> Iterator[Match]:
    """The match after each entry of its log."""
    match = None
    for entry in entries:
        match = evolve(match, entry) if match else begin(match_id, entry)
        yield match


def replay(match_id: str, entries: Iterable[e.Entry]) -> Match:
    first, *rest = entries
    match = begin(match_id, first)
    for entry in rest:
        match = evolve(match, entry)
    return match


def _apply(match: Match, event: e.Event, at: datetime) -> Match:
    match event:
        case e.DiceRolled(seat, dice, roll, nonce):
            roller, rolled = match.seat(seat), Turn(seat, at, dice)
            by_person = match.person_rolled or roller.kind != "bot"
            seats = _changed(match, seat, rolls=roller.rolls + 1)
            return match._replace(seats=seats, turn=rolled, rolls=roll, nonce=nonce, person_rolled=by_person)
        case e.TilesShut(seat, tiles):
            left = tuple([tile for tile in match.seat(seat).open if tile not in tiles])
            return match._replace(seats=_changed(match, seat, open=left), turn=Turn(seat, at))
        case e.TurnEnded(seat, left, score, reason):
            seats = _changed(match, seat, open=left, score=score)
            return _next_turn(match._replace(seats=seats, timed_out=match.timed_out or reason == "timeout"), at)
        case e.RoundEnded(_, winners):
            return _next_round(match, winners, at)
        case e.SeatResigned(seat):
            match = match._replace(seats=_changed(match, seat, resigned=True))
            return _next_turn(match, at) if match.turn and match.turn.seat == seat else match
        case e.SeatTaken(seat, player):
            return match._replace(seats=_changed(match, seat, kind="player", player=player))
        case e.SeatLeft(seat, _):
            return match._replace(seats=_changed(match, seat, kind="open", player=None))
        case e.SeatDeclined(seat, _):
            return match._replace(seats=_changed(match, seat, held_for=None))
        case e.MatchStarted(places, rated):
            seats = tuple(Seat(*place, match.rules.full_box) for place in places)
            return _next_turn(match._replace(status="playing", seats=seats, rated=rated, started_at=at), at)
        case e.MatchFinished(winners, reason, secret):
            result = Result(winners, reason)
            return match._replace(status="finished", turn=None, result=result, secret=secret, ended_at=at)
        case e.MatchCancelled(_, secret):
            return match._replace(status="cancelled", turn=None, secret=secret, ended_at=at)
        case e.MatchVoided():
            return match._replace(status="voided")
        case e.RematchCreated(rematch):
            return match._replace(rematch=rematch)
        case e.PlayerMerged(guest, player):
            return _merged(match, guest, player)._replace(merged_at=at)
        case e.DiceReseeded(_, commitment):
            # Nobody is to lose on time because of a restore. The turn's clock starts again, and a round that nobody
            # comes back to is abandoned, not scored.
            turn = match.turn and match.turn._replace(since=at)
            return match._replace(commitment=commitment, turn=turn, person_rolled=False, timed_out=False)
    return match


def _changed(match: Match, number: int, **changes: Any) -> tuple[Seat, ...]:
    return tuple([seat._replace(**changes) if seat.number == number else seat for seat in match.seats])


def _merged(match: Match, guest: str, player: str) -> Match:
    def who(one: str | None) -> str | None:
        return player if one == guest else one

    seats = tuple(seat._replace(player=who(seat.player), held_for=who(seat.held_for)) for seat in match.seats)
    return match._replace(seats=seats, host=who(match.host))


def _next_turn(match: Match, at: datetime) -> Match:
    to_play = [] if match.box_shut else [seat for seat in match.contenders if seat.score is None]
    return match._replace(turn=Turn(to_play[0].number, at) if to_play else None)


def _next_round(match: Match, winners: tuple[int, ...], at: datetime) -> Match:
    seats = tuple(seat._replace(wins=seat.wins + 1) if seat.number in winners else seat for seat in match.seats)
    if match.solo or any(seat.wins >= match.rules.wins_needed for seat in seats):
        return match._replace(seats=seats, decided=True)
    fresh = tuple(seat._replace(open=match.rules.full_box, score=None) for seat in seats)
    return _next_turn(match._replace(seats=fresh, round=match.round + 1, person_rolled=False, timed_out=False), at)
