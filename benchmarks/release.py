"""This code beside the last release, taking turns. Each ratio is this code's figure over the release's."""

import tempfile
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from functools import partial
from pathlib import Path

from benchmarks import rig
from benchmarks.contest import MATCHES, SPECTATORS
from benchmarks.overload import crowds
from benchmarks.rig import Figures, Results, ratio, show, spread
from tests.support import release
from tests.support.postgres import create_database

OURS, RELEASED = "this code", "the last release"
TRANSPORTS = ("sockets", "REST")
# Fewer rounds than for moves, and shorter surges than in `overload`, since each needs a new server.
SURGE_ROUNDS, SURGE_SECONDS = 2, 9
Programs = dict[str, Sequence[str]]


def run(postgres: str, redis: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        programs: Programs = {OURS: rig.THIS_CODE, RELEASED: release.install(Path(folder))}
        show([f"beside {release.RELEASE[:7]}", *programs, "ratio"], *_playing(postgres, programs))
        show(["under overload", *programs, "ratio"], *_surges(postgres, programs))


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
                }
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
