"""The same server with its database on loopback, and 5 ms away."""

import time
from collections.abc import Iterator
from contextlib import ExitStack
from functools import partial
from statistics import median

import psycopg

from benchmarks import rig
from benchmarks.rig import ROUNDS, ratio, show, spread
from tests.support.postgres import create_database

MILLISECONDS = 5
MATCHES = 128
# Each asks once, so that no two meet too often to be rated.
ASKERS = 400
NEAR, FAR = "on loopback", f"{MILLISECONDS} ms away"


def run(postgres: str, redis: str) -> None:
    with ExitStack() as stack:
        urls = {NEAR: create_database(postgres)}
        urls[FAR] = stack.enter_context(rig.at_a_distance(direct := create_database(postgres), MILLISECONDS))
        servers = {}
        for (name, url), near in zip(urls.items(), (urls[NEAR], direct), strict=True):
            server = stack.enter_context(rig.our_server(url, limits=True))
            rig.fill(server.env | {"DATABASE_URL": near}, ASKERS * (ROUNDS + 1), 0)
            servers[name] = rig.on_daphne(server)
        moves = rig.take_turns(
            {
                f"{transport}, {name}": partial(server.load, "moves", matches=MATCHES, rest=transport == "REST")
                for transport in ("sockets", "REST")
                for name, server in servers.items()
            }
        )
        firsts = {name: iter(range(0, ASKERS * (ROUNDS + 1), ASKERS)) for name in servers}
        rated = rig.take_turns({name: partial(_rated, servers[name], firsts[name]) for name in servers})

        def row(measure: str, results: rig.Results, prefix: str, figure: str) -> list[str]:
            rates = (spread([one[figure] for one in results[prefix + name]], ",.0f") for name in servers)
            return [measure, *rates, ratio(results, prefix + FAR, prefix + NEAR, figure)]

        show(
            ["a second", NEAR, FAR, "ratio"],
            row("moves over sockets", moves, "sockets, ", "rate"),
            row("moves over REST", moves, "REST, ", "rate"),
            row("quick-match asks", rated, "", "asks"),
            row("rated finishes", rated, "", "finishes"),
            ["ms for `SELECT 1`", *(f"{_round_trip(url):.1f}" for url in urls.values()), ""],
        )


def _rated(server: rig.Contender, firsts: Iterator[int]) -> rig.Figures:
    return server.load("rated", first=next(firsts), count=ASKERS)


def _round_trip(url: str) -> float:
    times = []
    with psycopg.connect(url, autocommit=True) as connection:
        for _ in range(200):
            began = time.perf_counter()
            connection.execute("SELECT 1")
            times.append(1000 * (time.perf_counter() - began))
    return median(times)
