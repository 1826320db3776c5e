"""Split each turn's result into where it started, luck and mistakes."""

from collections.abc import Callable, Container, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from games.engine import events as e
from games.engine.evolve import replay, states
from games.engine.rules import Tiles
from games.engine.state import MAX_SEATS, Match
from games.solver.advice import Adviser, Aim

RESIGNED = "resigned"
OF_A_TURN = (e.DiceRolled, e.TilesShut, e.TurnEnded, e.SeatResigned)


class Decision(NamedTuple):
    """`chosen` is None for a timeout, or RESIGNED. `change` is exactly 0 if nothing was lost."""

    seq: int
    chosen: int | Tiles | str | None
    best: int | Tiles
    change: float
    # Where it was made. The total is 0 before a roll.
    open: Tiles
    total: int


@dataclass
class TurnAnalysis:
    seat: int
    round: int
    start: float
    end: float
    luck: float = 0.0
    mistakes: float = 0.0
    decisions: list[Decision] = field(default_factory=list)


def analyse(
    match_id: str,
    log: Sequence[e.Entry],
    goal: str | None = None,
    when_cold: Callable[[], None] = lambda: None,
    seats: Container[int] = range(MAX_SEATS),
) -> list[TurnAnalysis]:
    return [
        _analyse_turn(Adviser(Aim.of_turn(start, goal), when_cold), start.round, moves)
        for start, moves in _turns(match_id, log)
        if start.turn and start.turn.seat in seats
    ]


def solo_decisions(created: e.MatchCreated, log: Sequence[e.Entry]) -> list[Decision]:
    """By the `score` goal. A solo match is one turn, so this needs no replay, and only the events in `OF_A_TURN`."""
    moves = [entry for entry in log if isinstance(entry.event, OF_A_TURN)]
    if not (moves and _ends_a_turn(moves[-1].event, bool(created.contest))):
        return []
    return _analyse_turn(Adviser(Aim(created.rules, "score")), 1, moves).decisions


def decisions_to_win(match_id: str, log: Sequence[e.Entry], player: str) -> Iterator[tuple[Aim, Decision]]:
    """A player's decisions by the `win` goal, each with what its turn was played for."""
    seat = replay(match_id, log).seat_of(player)
    for start, moves in _turns(match_id, log):
        if seat and start.turn and start.turn.seat == seat.number and (aim := Aim.of_turn(start)).goal == "win":
            yield from ((aim, decision) for decision in _analyse_turn(Adviser(aim), start.round, moves).decisions)


def _turns(match_id: str, log: Sequence[e.Entry]) -> Iterator[tuple[Match, list[e.Entry]]]:
    """Each turn that ran to its end: the match at its start, and its events."""
    start: Match | None = None
    moves: list[e.Entry] = []
    for before, entry in zip(states(match_id, log), log[1:], strict=False):
        if before.turn is None:
            continue
        if start is None or start.turn is None or (start.round, start.turn.seat) != (before.round, before.turn.seat):
            start, moves = before, []
        elif not moves and before.updated_at == start.updated_at:
            start = before  # Seats that resigned together were all gone when the turn began.
        ends = _ends_a_turn(entry.event, bool(before.contest))
        if ends or isinstance(entry.event, e.DiceRolled | e.TilesShut):
            moves.append(entry)
        if ends:
            yield start, moves


def _ends_a_turn(event: e.Event, on_a_board: bool) -> bool:
    """Resigning a board scores it, where in any other match the turn does not count."""
    return isinstance(event, e.TurnEnded) or (on_a_board and isinstance(event, e.SeatResigned))


def _positions(box: Tiles, moves: list[e.Entry]) -> Iterator[tuple[Tiles, int]]:
    """The open tiles and the roll before each move."""
    total = 0
    for _, _, event in moves:
        yield box, total
        if isinstance(event, e.DiceRolled):
            total = sum(event.dice)
        elif isinstance(event, e.TilesShut):
            box, total = tuple([tile for tile in box if tile not in event.tiles]), 0


def _analyse_turn(adviser: Adviser, round_number: int, moves: list[e.Entry]) -> TurnAnalysis:
    ending, positions = moves[-1].event, [*_positions(adviser.rules.full_box, moves)]
    assert isinstance(ending, e.TurnEnded | e.SeatResigned)
    (first_box, _), (last_box, _) = positions[0], positions[-1]
    turn = TurnAnalysis(ending.seat, round_number, adviser.before_roll(first_box), adviser.if_ended(last_box))
    value = turn.start
    for (seq, _, event), (open_tiles, total) in zip(moves, positions, strict=True):
        choices = adviser.choices(open_tiles, total)
        if total:
            turn.luck += (choices[0].value if choices else turn.end) - value
        if not choices:
            break
        chosen = len(event.dice) if isinstance(event, e.DiceRolled) else getattr(event, "tiles", None)
        value = turn.end if chosen is None else dict(choices)[chosen]
        if chosen is None or len(choices) > 1:
            made = RESIGNED if isinstance(event, e.SeatResigned) else chosen
            turn.decisions.append(Decision(seq, made, choices[0].move, value - choices[0].value, open_tiles, total))
            turn.mistakes += value - choices[0].value
    return turn
