import random

import pytest
from hypothesis import given as for_all
from hypothesis import strategies as st

from games.engine import decide
from games.engine.audit import audit
from games.engine.events import LEVELS
from games.engine.rules import Rules
from games.solver import hops
from games.solver.advice import GOALS, Adviser, Aim
from games.solver.analysis import analyse
from tests.support.table import MATCH_ID, any_rules, given


def analysis(table, goal=None):
    return analyse(MATCH_ID, table.draft.entries, goal)


@for_all(any_rules, st.lists(st.sampled_from(LEVELS), min_size=1, max_size=3), st.sampled_from(GOALS), st.integers())
def test_start_luck_and_mistakes_make_the_end_and_the_expert_makes_no_mistakes(rules, levels, goal, seed):
    chance = random.Random(seed)
    table = given(len(levels), clock=30, secret=chance.randbytes(32), **rules._asdict())
    while table.turn:
        level = levels[table.turn.seat]
        if level == "easy" and chance.random() < 0.05:
            table.lapse()
        elif level == "easy" and chance.random() < 0.02:
            table.resign(f"p{table.turn.seat}")
        else:
            table.add(decide.move(table.match, table.draft.secret, hops.choose(table.match, level, chance)))
    audit(MATCH_ID, table.draft.entries, table.draft.secret)
    turns = analysis(table, goal)
    assert len(turns) == table.last(10**6).count("turn_ended")
    for turn in turns:
        assert turn.start + turn.luck + turn.mistakes == pytest.approx(turn.end, abs=1e-12 * max(1, turn.start))
        assert turn.mistakes == pytest.approx(sum(decision.change for decision in turn.decisions))
    assert all(turn.mistakes == 0 for turn in analysis(table, "win") if levels[turn.seat] == "expert")


def test_a_mistake_is_named_with_the_better_choice():
    (turn,) = analysis(given().rolled(4, 4).shut(5, 3).rolled(1, 1).shut(2).rolled(1, 1))
    score = Adviser(Aim(Rules(), "score"))
    (decision,) = turn.decisions
    assert (decision.seq, decision.chosen, decision.best) == (4, (5, 3), (8,))
    assert decision.change == score.before_roll((1, 2, 4, 6, 7, 8, 9)) - score.before_roll((1, 2, 3, 4, 5, 6, 7, 9)) > 0
    assert (round(turn.start, 4), turn.end) == (11.0092, 35)


def test_a_timeout_is_a_decision_and_no_bad_luck():
    first, second = analysis(given(seats=2, clock=30).lapse().rolled(1, 1).lapse(), "score")
    assert (first.luck, first.decisions[0][1:3], first.mistakes) == (0, (None, 2), 45 - first.start)
    assert second.decisions[0][1:3] == (None, (2,))


def test_the_aim_is_fixed_at_the_start_of_a_turn_and_a_resigned_turn_is_left_out():
    table = given(seats=4).rolled(1, 1).wait(1).resign("p3").shut(2).rolled(1, 1).rolled(1, 2).resign("p1")
    first, third = analysis(table.rolled(1, 1).shut(2).rolled(1, 1))
    assert first.start == Adviser(Aim(Rules(), "win", 3)).before_roll(Rules().full_box)
    assert (third.seat, third.end) == (2, 0.5)


def test_normal_hops_prefers_high_tiles_and_easy_hops_tries_everything():
    match, chance = given(open="1 2 3 4 5 6").rolled(4, 5).match, random.Random(1)
    assert hops.choose(match, "normal", chance) == (6, 3)
    assert {hops.choose(match, "easy", chance) for _ in range(200)} == set(match.options)
    assert [hops.choose(given(open=box).match, "normal", chance) for box in ("1 2", "4 5")] == [1, 2]
