"""Whole visits: how many a second and what each step costs, the crowd at midnight, and memory over a long run."""

import json
import os
import subprocess
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from statistics import median
from typing import Any

import psycopg

from benchmarks import rig
from benchmarks.rig import Figures, show, spread
from tests.support.postgres import create_database
from tests.support.programs import find

ROUND = 100
CROWD, FACTOR, CALM = 2_000, 3, 200
SOAK_MINUTES, SOAK_RATE = 30, 5


class Visits:
    """A server whose players have not come yet today. Each job takes some of those who are left."""

    def __init__(self, server: Any) -> None:
        self.server, self.taken = server, 0

    def load(self, job: str, count: int, **options: Any) -> Figures:
        if "first" not in options:
            options["first"], self.taken = self.taken, self.taken + count
        order = {"job": job, "port": self.server.port, "pid": self.server.process.pid, "count": count} | options
        command = [find("node"), rig.NODE / "visit" / "main.js", json.dumps(order)]
        return json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True, timeout=3600).stdout)

    def visits(self, count: int, **options: Any) -> Figures:
        """With PostgreSQL's CPU for each."""
        before = _database_ms(url := self.server.env["DATABASE_URL"])
        return self.load("visits", count, **options) | {"database": (_database_ms(url) - before) / count}


@contextmanager
def serving(postgres: str, players: int, veterans: int = 0, program: Sequence[str] = rig.THIS_CODE) -> Iterator[Visits]:
    # Each visitor plays the next, so the last needs one more.
    url = create_database(postgres, _template(postgres, players + 2, veterans))
    with rig.our_server(url, limits=True, program=program) as server:
        yield Visits(server.start())


def run(postgres: str, redis: str) -> None:
    with serving(postgres, 2 * ROUND * (1 + rig.ROUNDS)) as one:
        rounds = rig.take_turns({"visits": lambda: one.visits(ROUND), "steps": lambda: one.load("steps", ROUND)})
        one.server.assert_verifies()
    measures = {"rate": "visits a second", "cpu": "server CPU, ms", "database": "PostgreSQL CPU, ms", "moves": "moves"}
    show(
        ["a visit", "result"],
        *([name, spread([one[figure] for one in rounds["visits"]], ".1f")] for figure, name in measures.items()),
    )
    steps = rounds["steps"]
    show(["step", "server CPU, ms"], *([name, spread([one[name] for one in steps], ".1f")] for name in steps[0]))


def midnight(postgres: str, redis: str) -> None:
    with serving(postgres, CROWD + 3 * CALM) as one:
        night = one.load("midnight", CROWD, calm=CALM, factor=FACTOR)
        finished = one.server.shell("print(Entrant.objects.filter(boards=3).count())")
    before, surge, after = (night[name] for name in ("before", "surge", "after"))
    capacity, playing = (before["rate"] + after["rate"]) / 2, [ms / 1000 for ms in night["playing"]]
    show(
        [f"{CROWD:,} players at {FACTOR} times capacity", "result"],
        ["capacity before and after, players a second", f"{before['rate']:.1f}, {after['rate']:.1f}"],
        ["useful work, of their mean", f"{surge['rate'] / capacity:.0%}"],
        [
            "server CPU for a player before, meanwhile and after, ms",
            ", ".join(f"{one['cpu']:.1f}" for one in (before, surge, after)),
        ],
        ["finished all three boards", f"{int(finished) - 3 * CALM:,} in {CROWD / surge['rate']:.0f} s"],
        [
            "refusals before a player's first move, and after it",
            f"{night['refusedBefore']:,}, {night['refusedAfter']:,}",
        ],
        ["seconds from their first move to their last: median, most", f"{median(playing):.1f}, {max(playing):.1f}"],
    )


def soak(postgres: str, redis: str) -> None:
    with serving(postgres, count := SOAK_MINUTES * 60 * SOAK_RATE) as one:
        result = one.load("soak", count, rate=SOAK_RATE)
    sizes = [f"{size:.1f}" for size in result["resident"]]
    show(["minute", *range(1, len(sizes) + 1)], [f"MiB, at {result['rate']:.1f} visits a second", *sizes])


@cache
def _template(postgres: str, players: int, veterans: int) -> str:
    with rig.our_server(url := create_database(postgres)) as server:
        rig.fill(server.env, players, veterans, module="visitors")
    return url.rpartition("/")[2]


def _database_ms(url: str) -> float:
    """The CPU of PostgreSQL's processes, with those that have ended."""

    def stat(pid: object) -> list[str]:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2].split()

    with psycopg.connect(url) as connection:
        parent = stat(connection.info.backend_pid)[1]
        ticks = sum(map(int, stat(parent)[11:15]))
        for pid in filter(str.isdigit, os.listdir("/proc")):
            with suppress(OSError):
                ticks += sum(map(int, fields[11:13])) if (fields := stat(pid))[1] == parent else 0
    return 1000 * ticks / os.sysconf("SC_CLK_TCK")
