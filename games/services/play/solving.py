"""The solver's answers, hints and analyses, as the API shows them."""

from common import limits
from common.errors import Problem, gettext_noop
from common.runtime import lanes
from games.engine import decide
from games.engine.events import Json
from games.engine.rules import Rules, Tiles
from games.engine.state import Match
from games.services import queries
from games.solver import analysis
from games.solver.advice import Adviser, Aim, answerable, goal_in


class HintsOff(Problem):
    status, code = 403, "hints_off"
    title = gettext_noop("Hints are off")
    detail = gettext_noop("A rated match gives no hints.")


def solve(aim: Aim, open_tiles: Tiles, total: int | None) -> Json:
    limits.SOLVER.hit()
    adviser = Adviser(aim, lambda: move_to_solver(aim.goal, aim.rules))
    choices = adviser.choices(open_tiles, total)
    return {
        "goal": adviser.goal,
        "exact": adviser.exact,
        "value": choices[0].value if choices else adviser.if_ended(open_tiles),
        "choices": [_move_json(move) | {"value": value} for move, value in choices],
    }


def hint(match: Match, goal: str | None) -> Json:
    if match.rated:
        raise HintsOff
    if match.contest:
        raise HintsOff(gettext_noop("A contest's board gives no hints."))
    turn = decide.current_turn(match)
    return solve(Aim.of_turn(match, goal), match.seat(turn.seat).open, sum(turn.dice))


def analyse(match: Match, goal: str | None) -> Json:
    decide.check_finished(match)
    goal = goal_in(match, goal)
    limits.SOLVER.hit()
    move_to_solver(goal, match.rules)
    turns = analysis.analyse(match.id, queries.history(match), goal)
    return {
        "goal": goal,
        "turns": [vars(turn) | {"decisions": [*map(decision_json, turn.decisions)]} for turn in turns],
    }


def move_to_solver(goal: str, *variants: Rules) -> None:
    is_heavy = any(
        answerable(rules, goal) == "win" and (rules.tiles == 12 or rules.scoring == "digits") for rules in variants
    )
    lanes.move_to(lanes.HEAVY_SOLVER if is_heavy else lanes.SOLVER)


def _move_json(move: int | Tiles | str | None) -> Json:
    if move == analysis.RESIGNED:
        return {"resign": True}
    if move is None:
        return {"timeout": True}
    return {"dice": move} if isinstance(move, int) else {"tiles": move}


def decision_json(decision: analysis.Decision) -> Json:
    chosen, best = _move_json(decision.chosen), _move_json(decision.best)
    return {"seq": decision.seq, "chosen": chosen, "best": best, "change": decision.change}
