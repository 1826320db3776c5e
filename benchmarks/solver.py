"""Time the solver, and weigh its cache under the most wasteful questions: `python -m benchmarks.solver`."""

import itertools
import random
import resource
import statistics
import time

from games.engine.rules import Rules
from games.solver.advice import Adviser, Aim
from games.solver.boxes import tiles_of
from tests.support.memory import forget_solver_tables, solver_table_bytes


def all_tables(rules: Rules, seats: int = 4) -> float:
    """Seconds to build, from nothing, every table that a match of up to this many seats can need."""
    forget_solver_tables()
    started = time.perf_counter()
    Adviser(Aim(rules, "shut"))
    Adviser(Aim(rules, "score"))
    for later in range(seats):
        for tied in range(1, max(seats - later, 2)):
            Adviser(Aim(rules, "win", later, 1, tied))
    return time.perf_counter() - started


def warm_answers(count: int = 20_000) -> list[float]:
    all_tables(Rules())
    chance, seconds = random.Random(1), []
    for _ in range(count):
        aim = Aim(Rules(), chance.choice(["shut", "score", "win"]), chance.randrange(3), chance.randint(1, 45))
        open_tiles, total = tiles_of(chance.randrange(1, 512)), chance.choice([None, chance.randint(2, 12)])
        started = time.perf_counter()
        Adviser(aim).choices(open_tiles, total)
        seconds.append(time.perf_counter() - started)
    return seconds


def flood() -> int:
    """Ask for more of the largest tables than fit, and return the most bytes that were kept."""
    most = 0
    for rules, tied in itertools.product([Rules(12), Rules(scoring="digits")], range(1, 50)):
        Adviser(Aim(rules, "win", 0, 5, tied))
        most = max(most, solver_table_bytes())
    return most


def main() -> None:
    for name, rules in [("standard", Rules()), ("twelve tiles", Rules(12)), ("digits", Rules(scoring="digits"))]:
        print(f"all tables for four seats, {name}: {statistics.median(all_tables(rules) for _ in range(3)):.2f} s")
    cuts = statistics.quantiles(warm_answers(), n=100)
    print(f"a warm answer: p50 {cuts[49] * 1000:.3f} ms, p99 {cuts[98] * 1000:.3f} ms")
    kept, peak = flood(), resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    print(f"under a flood of cold questions: cache {kept / 1e6:.0f} MB, whole process at its peak {peak / 1e3:.0f} MB")


if __name__ == "__main__":
    main()
