"""This code beside the last release, taking turns. Each ratio is this code's figure over the release's."""

import resource
import subprocess
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path
from typing import Any

from benchmarks import rig, visit
from benchmarks.contest import SPECTATORS
from benchmarks.overload import crowds
from benchmarks.rig import Figures, Results, ratio, show, spread
from tests.support import release
from tests.support.postgres import create_database

OURS, RELEASED = "this code", "the last release"
TRANSPORTS = ("sockets", "REST")
# Fewer rounds than for moves, and shorter surges than in `overload`, since each needs a new server.
SURGE_ROUNDS, SURGE_SECONDS = 2, 9
# Many short rounds, so that the machine's speed changes little within each.
ROUNDS, MOVE_ROUNDS, MATCHES = 9, 25, 64
CALLERS, VISITORS, VETERANS, STORED = 96, 32, 4, 2_000
# By the generator's names for them, in the order that they are made.
FIRST_CALLS = {"signUp": "a guest's sign-up", "openApp": "`/me/home`, or the seven calls", "deal": "dealing a board"}
READS = ["/me", "/me/friends", "/me/inbox", "/daily", "/leaderboards/rating"]
YEARS_READS = {"/me/contests": 4, "/me/mistakes": 8}
Programs = dict[str, Sequence[str]]


def run(postgres: str, redis: str) -> None:
    with _programs() as programs:
        head = [*programs, "ratio"]
        show(
            [f"CPU beside {release.RELEASE[:7]}, ms", *head],
            *_visiting(postgres, programs),
            *_commands(postgres, programs),
        )
        show(["moves", *head], *_playing(postgres, programs))


def under_overload(postgres: str, redis: str) -> None:
    with _programs() as programs:
        show(["under overload", *programs, "ratio"], *_surges(postgres, programs))


@contextmanager
def _programs() -> Iterator[Programs]:
    with tempfile.TemporaryDirectory() as folder:
        yield {OURS: rig.THIS_CODE, RELEASED: release.install(Path(folder))}


def _visiting(postgres: str, programs: Programs) -> list[list[str]]:
    """Both run on copies of a database that this code has filled."""
    players = (1 + ROUNDS) * (CALLERS + VISITORS) + VETERANS

    def compare(names: dict[str, str], job: Callable[..., Figures], *args: Any, **options: Any) -> list[list[str]]:
        turns = {name: partial(job, one, *args, home=name == OURS, **options) for name, one in servers.items()}
        runs = rig.take_turns({**turns}, ROUNDS)
        return [_row(name, runs, figure, ".2f") for figure, name in names.items()]

    with ExitStack() as stack:
        servers = {
            name: stack.enter_context(visit.serving(postgres, players, VETERANS, one)) for name, one in programs.items()
        }
        load, veterans = visit.Visits.load, {"first": players + 2 - VETERANS, "atOnce": VETERANS}
        rows = compare(FIRST_CALLS, load, "calls", CALLERS, methods=[*FIRST_CALLS])
        for path in READS:
            rows += compare({path: f"`{path}`"}, load, "calls", CALLERS, first=0, paths=[path], times=2)
        for path, times in YEARS_READS.items():
            rows += compare({path: f"`{path}`"}, load, "calls", VETERANS, paths=[path], times=times, **veterans)
        whole = {"cpu": "a whole visit", "database": "PostgreSQL, for a whole visit"}
        return rows + compare(whole, visit.Visits.visits, VISITORS)


def _commands(postgres: str, programs: Programs) -> list[list[str]]:
    """On one database of finished matches. Starting the program counts too."""

    def cost(program: Sequence[str], command: str) -> Figures:
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        subprocess.run([*program, command], env=server.env, cwd=server.folder, check=True, capture_output=True)
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
        return {"cpu": 1000 * (after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime) / STORED}

    rows = []
    with rig.our_server(create_database(postgres)) as server:
        rig.fill(server.env, STORED // 10, STORED)
        for command in ("verify", "rebuild"):
            runs = rig.take_turns({name: partial(cost, one, command) for name, one in programs.items()}, 3, warm_ups=0)
            rows.append(_row(f"`{command}`, for each of {STORED:,} matches", runs, "cpu", ".2f"))
    return rows


def _playing(postgres: str, programs: Programs) -> list[list[str]]:
    rows = []
    with ExitStack() as stack:
        loads = {}
        for name, program in programs.items():
            server = stack.enter_context(rig.our_server(create_database(postgres), limits=True, program=program))
            loads[name] = rig.on_daphne(server).load
        for transport in TRANSPORTS:
            moves = rig.take_turns(
                {
                    name: partial(load, "moves", matches=MATCHES, rest=transport == "REST")
                    for name, load in loads.items()
                },
                MOVE_ROUNDS,
            )
            rows.append(_row(f"{transport}: moves a second", moves, "rate"))
            rows.append(_row(f"{transport}: server CPU for a move, ms", moves, "cpu", ".2f"))
        watched = rig.take_turns({name: partial(load, "spectators", count=SPECTATORS) for name, load in loads.items()})
    return [*rows, _row(f"ms until the last of {SPECTATORS:,} spectators has a move", watched, "last")]


def _surges(postgres: str, programs: Programs) -> list[list[str]]:
    """Both run on copies of a database that this code has filled, as they would in a rolling restart."""
    rows = []
    for transport in TRANSPORTS:
        for factor in crowds.FACTORS:
            entrants: dict[str, Callable[[], Figures]] = {
                name: partial(_surge, postgres, transport == "REST", factor, program)
                for name, program in programs.items()
            }
            runs, load = rig.take_turns(entrants, SURGE_ROUNDS, warm_ups=0), f"{transport}, {factor} times"
            rows += [
                _row(f"{load}: useful moves a second", runs, "useful"),
                _row(f"{load}: useful moves, of capacity", runs, "share", ".0%"),
                _row(f"{load}: the slowest answer, s", runs, "slowest", ".2f"),
                [f"{load}: tries given up, and clocks run out", *(_losses(runs[name]) for name in programs), ""],
            ]
    return rows


def _surge(postgres: str, rest: bool, factor: float, program: Sequence[str]) -> Figures:
    run = crowds.one_surge(postgres, rest, factor, SURGE_SECONDS, program)
    return run | {"share": run["useful"] / run["capacity"], "slowest": run["tally"]["slowest"]}


def _losses(runs: list[Figures]) -> str:
    given_up = sum(run["tally"]["counts"].get("given up", 0) for run in runs)
    return f"{given_up:,} and {sum(run['timeouts'] for run in runs)}"


def _row(measure: str, results: Results, figure: str, pattern: str = ",.0f") -> list[str]:
    each = (spread([one[figure] for one in rounds], pattern) for rounds in results.values())
    return [measure, *each, ratio(results, OURS, RELEASED, figure)]
