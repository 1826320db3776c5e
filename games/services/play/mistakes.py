"""A player's costliest decisions, for practice."""

from collections.abc import Iterator, Sequence
from operator import attrgetter
from typing import NamedTuple

from common import limits
from common.runtime import lanes
from games.engine.events import Entry, Json, MatchCreated
from games.services.play import solving
from games.solver import analysis
from games.solver.advice import Aim
from games.store import log, lookups

SOLO_MATCHES, BOT_MATCHES = 50, 20


class Mistake(NamedTuple):
    match: str
    aim: Aim
    decision: analysis.Decision

    @property
    def place(self) -> tuple[float, str, int]:
        """The worst come first."""
        return -abs(self.decision.change), self.match, self.decision.seq

    def as_json(self) -> Json:
        rules, goal, later, best, tied = self.aim
        position = {"rules": rules._asdict(), "open": self.decision.open, "total": self.decision.total or None}
        aim = {"aim": {"goal": goal, "later": later, "best": best, "tied": tied}} if goal == "win" else {}
        return {"match": self.match} | position | aim | solving.decision_json(self.decision)


def of(player: str, goal: str) -> list[Mistake]:
    limits.SOLVER.hit()
    made = _against_bots(player) if goal == "win" else _alone(player)
    return sorted((one for one in made if one.decision.change), key=attrgetter("place"))


def _alone(player: str) -> Iterator[Mistake]:
    lanes.move_to(lanes.SOLVER)
    types = [kind.type for kind in (MatchCreated, *analysis.OF_A_TURN)]
    for match_id, entries in log.logs(lookups.latest_finished(player, "solo", SOLO_MATCHES), types).items():
        aim = Aim((created := _creation(entries)).rules, "score")
        yield from (Mistake(match_id, aim, one) for one in analysis.solo_decisions(created, entries[1:]))


def _against_bots(player: str) -> Iterator[Mistake]:
    match_ids = lookups.latest_finished(player, "bot", BOT_MATCHES)
    variants = {_creation(entries).rules for entries in log.logs(match_ids, [MatchCreated.type]).values()}
    solving.move_to_solver("win", *variants)
    for match_id, entries in log.logs(match_ids).items():
        yield from (Mistake(match_id, *one) for one in analysis.decisions_to_win(match_id, entries, player))


def _creation(entries: Sequence[Entry]) -> MatchCreated:
    created = entries[0].event
    assert isinstance(created, MatchCreated)
    return created
