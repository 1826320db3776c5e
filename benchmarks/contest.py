"""Our server beside boardgame.io and pgbench, taking turns."""

from contextlib import ExitStack
from functools import partial
from statistics import median

from benchmarks import chart, pgbench, rig
from benchmarks.rig import Figures, Results, show, spread
from tests.support.postgres import create_database

MATCHES = 128
SPECTATORS = 1000
SOCKETS, REST, REDIS = "ours, sockets", "ours, REST", "ours, sockets, with Redis"
PEER, MEMORY, LIMIT = "boardgame.io on PostgreSQL", "boardgame.io in memory", "pgbench"
DAPHNE, UVICORN = "ours on Daphne", "ours on uvicorn"


def run(postgres: str, redis: str) -> None:
    with ExitStack() as stack:
        start = stack.enter_context
        ours = rig.on_daphne(start(rig.our_server(create_database(postgres), limits=True)))
        linked = rig.on_daphne(start(rig.our_server(create_database(postgres), redis, limits=True)))
        (migrated := start(rig.our_server(create_database(postgres), limits=True))).run("migrate")
        uvicorn = start(rig.on_uvicorn(migrated))
        start(rig.our_server(bare := create_database(postgres))).run("migrate")
        peer, memory = start(rig.peer(create_database(postgres))), start(rig.peer())

        moves = partial(rig.Contender.load, job="moves", matches=MATCHES)
        playing = rig.take_turns(
            {
                SOCKETS: partial(moves, ours),
                PEER: partial(moves, peer),
                REST: partial(moves, ours, rest=True),
                LIMIT: lambda: {"rate": pgbench.moves_a_second(bare)},
                REDIS: partial(moves, linked),
                MEMORY: partial(moves, memory),
            }
        )
        _report_moves(playing)
        watchers = {DAPHNE: ours, PEER: peer, UVICORN: uvicorn}
        _report_spectators(
            rig.take_turns({n: partial(c.load, "spectators", count=SPECTATORS) for n, c in watchers.items()})
        )


def _ratio(results: Results, ours: str, theirs: str, figure: str) -> list[str]:
    return [f"{ours} / {theirs}", rig.ratio(results, ours, theirs, figure)]


def _report_moves(results: Results) -> None:
    def middle(rounds: list[Figures], figure: str, pattern: str) -> str:
        return f"{median(one[figure] for one in rounds):{pattern}}" if figure in rounds[0] else ""

    rates = {name: [one["rate"] for one in results[name]] for name in (LIMIT, MEMORY, SOCKETS, REDIS, REST, PEER)}
    columns = {"p50": ".0f", "p99": ".0f", "cpu": ".2f", "generator": ".2f"}
    show(
        ["contender", "moves a second", "p50, ms", "p99, ms", "server CPU, ms", "generator CPU, ms"],
        *([name, spread(rates[name], ",.0f"), *(middle(results[name], *c) for c in columns.items())] for name in rates),
    )
    pairs = [(SOCKETS, PEER), (SOCKETS, LIMIT), (REST, PEER), (REDIS, PEER), (REDIS, LIMIT), (SOCKETS, MEMORY)]
    show(["moves a second", "ratio"], *(_ratio(results, *pair, "rate") for pair in pairs))
    chart.draw(rates)


def _report_spectators(results: Results) -> None:
    show(
        ["contender", f"ms until the last of {SPECTATORS:,} spectators has a move"],
        *([name, spread([one["last"] for one in rounds], ".0f")] for name, rounds in results.items()),
        *(_ratio(results, name, PEER, "last") for name in (DAPHNE, UVICORN)),
    )
