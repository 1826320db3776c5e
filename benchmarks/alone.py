"""What needs no rival: SQLite, long matches, start-up and memory."""

import time

from benchmarks import rig
from benchmarks.rig import show, spread
from tests.support.postgres import create_database

ROUNDS = 5
USUAL_EVENTS = 25
IDLE_SOCKETS = 10_000


def run(postgres: str, redis: str) -> None:
    rows = []
    with rig.our_server() as server:
        ours = rig.on_daphne(server)
        for name, rest in (("sockets", False), ("REST", True)):
            rounds = [ours.load("moves", matches=96, rest=rest) for _ in range(ROUNDS)]
            rows += [
                [f"SQLite over {name}: moves a second", spread([one["rate"] for one in rounds], ",.0f")],
                [f"SQLite over {name}: p99 / p50", spread([one["p99"] / one["p50"] for one in rounds])],
            ]
        starts = []
        for _ in range(ROUNDS):
            server.stop()
            began = time.perf_counter()
            server.start().http.get("/readyz").raise_for_status()
            starts.append(time.perf_counter() - began)
        rows.append(["seconds until `serve` is ready on that database", spread(starts)])
    with rig.our_server(create_database(postgres), redis) as server:
        ours = rig.on_daphne(server)
        rounds = [ours.load("length", matches=2, usual=USUAL_EVENTS) for _ in range(ROUNDS)]
        ratios = [one["late"] / one["early"] for one in rounds]
        rows.append([f"a move after {10 * USUAL_EVENTS} events / among the first {USUAL_EVENTS}", spread(ratios)])
        each = ours.load("idle", count=IDLE_SOCKETS)["each"]
        rows.append([f"KiB for each of {IDLE_SOCKETS:,} idle sockets", f"{each:.1f}"])
    show(["measure", "result"], *rows)
