"""Answer questions about one turn: what a box is worth, and what each choice is worth."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import NamedTuple

from games.engine.rules import Rules, Tiles
from games.engine.state import Match
from games.solver import tables
from games.solver.boxes import CHANCES, ROUNDING, mask_of

GOALS = ("shut", "score", "win")
MOST_LATER = 3


class Aim(NamedTuple):
    """What a turn is played for. `later`, `best` and `tied` matter only to `win`."""

    rules: Rules
    goal: str
    later: int = 0
    best: int | None = None
    tied: int = 1

    @classmethod
    def of_turn(cls, match: Match, goal: str | None = None) -> "Aim":
        """For the seat that is to play."""
        standing = match.contenders
        scores = [seat.score for seat in standing if seat.score is not None]
        best = min(scores, default=None)
        tied = scores.count(best) if best is not None else 1
        return cls(match.rules, goal_in(match, goal), len(standing) - len(scores) - 1, best, tied)


def answerable(rules: Rules, goal: str) -> str:
    # More than nine tiles read as digits have thousands of scores to beat, each with a column of its own.
    return "score" if goal == "win" and rules.scoring == "digits" and rules.tiles > 9 else goal


def goal_in(match: Match, goal: str | None) -> str:
    if match.solo:
        return "shut" if goal == "win" else goal or "score"
    return answerable(match.rules, goal or "win")


class Choice(NamedTuple):
    """A number of dice, or tiles to shut."""

    move: int | Tiles
    value: float


class Adviser:
    """`when_cold` is called before a table has to be built or waited for, and may raise to prevent it."""

    def __init__(self, aim: Aim, when_cold: Callable[[], None] = lambda: None) -> None:
        self.rules = aim.rules
        self.goal = answerable(aim.rules, aim.goal)
        self.exact = self.goal != "win" or aim.later <= MOST_LATER
        self._sign = -1 if self.goal == "score" else 1

        def table_for(later: int = 0, tied: int = 1) -> tables.Table:
            key = tables.Key(aim.rules._replace(wins_needed=1), self.goal, later, tied)
            if table := tables.ready(key):
                return table
            when_cold()
            return tables.get(key)

        later, column = min(aim.later, MOST_LATER), 0
        if self.goal != "win":
            table = table_for()
        elif aim.best is None:
            table, column = table_for(later), -1
        else:
            table = table_for(later, aim.tied)
            column = int(table.scores.searchsorted(aim.best))
            if column < len(table.scores) and table.scores[column] != aim.best:
                table = table_for(later, tables.TIES_LOSE)
        self._before_roll = table.values[:, column].item
        self._ending = table.endings[:, column].item
        self._score_index = table.score_index.item

    def before_roll(self, open_tiles: Tiles) -> float:
        return self._shown(self._before_roll(mask_of(open_tiles)))

    def if_ended(self, open_tiles: Tiles) -> float:
        return self._shown(self._ending(self._score_index(mask_of(open_tiles))))

    def dice(self, open_tiles: Tiles) -> list[Choice]:
        """How many dice to roll, best first."""
        if not open_tiles:
            return []
        if self.rules.dice_allowed(open_tiles) == (2,):
            return [Choice(2, self.before_roll(open_tiles))]
        box = mask_of(open_tiles)
        stuck = self._ending(self._score_index(box))
        after = {
            total: max([self._before_roll(box ^ mask_of(shut)) for shut in shuts]) if shuts else stuck
            for total in range(1, 13)
            for shuts in [self.rules.shuts(open_tiles, total)]
        }
        return self._ranked([(n, sum([chance * after[total] for total, chance in CHANCES[n].items()])) for n in (2, 1)])

    def shuts(self, open_tiles: Tiles, total: int) -> list[Choice]:
        """What to shut, best first. Empty if the roll is stuck."""
        box, shuts = mask_of(open_tiles), self.rules.shuts(open_tiles, total)
        return self._ranked([(shut, self._before_roll(box ^ mask_of(shut))) for shut in shuts])

    def choices(self, open_tiles: Tiles, total: int | None) -> Sequence[Choice]:
        if self.goal == "win":
            return self.work_out(open_tiles, total)
        return _remembered(self.rules, self.goal, open_tiles, total)

    def work_out(self, open_tiles: Tiles, total: int | None) -> list[Choice]:
        return self.shuts(open_tiles, total) if total else self.dice(open_tiles)

    def _ranked(self, moves: list[tuple[int | Tiles, float]]) -> list[Choice]:
        """Moves that differ only by rounding get the same value, and keep their order."""
        level: dict[float, float] = {}
        top = None
        for worth in sorted([worth for _, worth in moves], reverse=True):
            if top is None or top > worth + ROUNDING * abs(worth):
                top = worth
            level[worth] = top
        ranked = sorted(moves, key=lambda move: -level[move[1]])
        return [Choice(move, self._shown(level[worth])) for move, worth in ranked]

    def _shown(self, worth: float) -> float:
        # Rounding must not lift a chance above 1, and adding 0 turns -0.0 into 0.
        return self._sign * min(worth, 1.0) + 0.0


@lru_cache(maxsize=8192)
def _remembered(rules: Rules, goal: str, open_tiles: Tiles, total: int | None) -> tuple[Choice, ...]:
    """With nobody to beat, the standard box has only a few thousand positions."""
    return tuple(Adviser(Aim(rules, goal)).work_out(open_tiles, total))
