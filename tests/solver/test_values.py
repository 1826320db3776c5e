import itertools
import random
from fractions import Fraction
from functools import cache

import pytest

from games.engine.rules import BOX_RULES, VARIANTS, Rules
from games.solver import tables
from games.solver.advice import GOALS, Adviser, Aim
from games.solver.boxes import CHANCES, best_play, enumerate_boxes
from tests.support.fractions_solver import dice_counts, shuts, turn_for
from tests.support.memory import forget_solver_tables, solver_table_bytes
from tests.support.threads import at_once

STANDARD = Rules()


@pytest.mark.parametrize(
    ("rules", "shut", "score"),
    [
        (STANDARD, 0.0976137162, 11.0092085932),
        (Rules(one_die="never"), 0.0714316223, 11.1575084442),
        (Rules(tiles=12), 0.0047499093, 35.0754798799),
    ],
)
def test_the_known_values_of_a_full_box(rules, shut, score):
    assert Adviser(Aim(rules, "shut")).before_roll(rules.full_box) == pytest.approx(shut, abs=1e-10)
    assert Adviser(Aim(rules, "score")).before_roll(rules.full_box) == pytest.approx(score, abs=1e-10)


def test_the_plain_solver_gives_the_known_fraction():
    assert turn_for(STANDARD, "shut").before_roll(STANDARD.full_box)[0] == Fraction(956177159, 9795520512)


@pytest.mark.parametrize(
    ("goal", "choices"), [("shut", [(2, 0.242284), (1, 0.194444)]), ("score", [(1, 2.462963), (2, 3.651235)])]
)
def test_the_goal_decides_between_one_die_and_two(goal, choices):
    assert [(n, round(value, 6)) for n, value in Adviser(Aim(STANDARD, goal)).dice((1, 2, 4))] == choices


def test_the_known_values_of_playing_to_win():
    assert Adviser(Aim(STANDARD, "win", 1)).before_roll(STANDARD.full_box) == pytest.approx(0.5014897762, abs=1e-10)
    assert Adviser(Aim(STANDARD, "win", 0, 8)).before_roll(STANDARD.full_box) == pytest.approx(0.388271, abs=1e-6)


def assert_agrees(aim, box):
    adviser = Adviser(aim)
    plain = turn_for(aim.rules, adviser.goal, *aim[2:])

    def check(choices, exact):
        assert dict(choices) == pytest.approx(
            {move: float(pair[0]) for move, pair in exact.items()}, abs=1e-9, rel=1e-12
        )
        values = [choice.value for choice in choices]
        assert values == sorted(values, reverse=adviser.goal != "score")

    check(adviser.dice(box), {count: plain.rolling(box, count) for count in dice_counts(aim.rules, box)})
    for total in range(1, 13):
        options = shuts(aim.rules.max_tiles, box, total)
        check(adviser.shuts(box, total), {tiles[::-1]: plain.shutting(box, tiles) for tiles in options})


def random_box(chance, rules):
    return tuple(sorted(chance.sample(rules.full_box, chance.randint(1, min(rules.tiles, 8)))))


def test_every_goal_and_variant_agrees_with_exact_fractions():
    chance = random.Random(3)
    for *values, goal in itertools.product(*(VARIANTS[name] for name in BOX_RULES), GOALS):
        rules = Rules(**dict(zip(BOX_RULES, values, strict=True)))
        best = chance.choice([None, rules.score(random_box(chance, rules)[:3]), chance.randint(1, 99)])
        assert_agrees(Aim(rules, goal, 0, best, chance.randint(1, 4)), random_box(chance, rules))


@pytest.mark.parametrize(
    ("aim", "box"),
    [
        (Aim(STANDARD, "win", 1), (1, 2, 3, 5, 8)),
        (Aim(Rules(10, "never", max_tiles=3), "win", 1, 6, 2), (1, 2, 4, 10)),
        (Aim(Rules(12), "win", 1, 3), (1, 2, 12)),
        (Aim(Rules(scoring="digits"), "win", 1, 21), (1, 2, 4, 6)),
        (Aim(Rules(scoring="digits", one_die="low_sum"), "win", 2, 12), (1, 2, 3)),
        # A box of five tiles is no variant, but keeps fractions quick for the deepest tables.
        *((Aim(Rules(5), "win", later, best, 2), (1, 2, 3, 4, 5)) for later in (2, 3) for best in (None, 4)),
        (Aim(Rules(5, scoring="digits", max_tiles=2), "win", 3, 23, 3), (1, 2, 3, 4)),
    ],
)
def test_later_seats_agree_with_exact_fractions(aim, box):
    assert_agrees(aim, box)


@pytest.fixture
def builds(monkeypatch):
    built, build = [], tables._build
    forget_solver_tables()
    monkeypatch.setattr(tables._kept, "_Cache__maxsize", 2_000_000)
    monkeypatch.setattr(tables, "_build", lambda key: built.append(key) or build(key))
    return built


def test_a_cold_table_is_built_once_however_many_ask(builds):
    values = at_once([lambda: Adviser(Aim(STANDARD, "win", 2)).before_roll((1, 2))] * 8)
    assert len(set(values)) == 1 and len(builds) == len(set(builds)) == 6


def test_the_cache_keeps_to_its_budget(builds):
    for tied in range(1, 30):
        Adviser(Aim(STANDARD, "win", 0, 5, tied))
    assert len(builds) == 29 and 1_500_000 < solver_table_bytes() <= 2_000_000
    assert tables.BUDGET < 200e6


def test_the_solver_follows_a_rule_that_depends_on_the_open_tiles():
    class OneGoesLast(Rules):
        def shuts(self, open_tiles, total):
            return tuple(shut for shut in super().shuts(open_tiles, total) if 1 not in shut or shut[::-1] == open_tiles)

    @cache
    def chance(box):
        def best(total):
            return max((chance(tuple(t for t in box if t not in shut)) for shut in rules.shuts(box, total)), default=0)

        rolls = (CHANCES[dice].items() for dice in rules.dice_allowed(box))
        return max(sum(share * best(total) for total, share in roll) for roll in rolls) if box else 1

    boxes = enumerate_boxes(rules := OneGoesLast())
    values = best_play(boxes, (boxes.scores == 0).astype(float)[:, None, None])
    assert 0 < values[-1, 0, 0] == pytest.approx(chance(rules.full_box))
