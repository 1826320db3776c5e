"""A contest with 100,000 players, and one with 1,000: its standings, finishing a board, and closing it."""

import time
from collections.abc import Callable
from contextlib import ExitStack
from statistics import median, quantiles
from typing import Any

import psycopg

from benchmarks import rig
from benchmarks.entrants import NEWCOMERS
from benchmarks.rig import milliseconds, show
from tests.support.client import Client, next_move
from tests.support.contests import begin
from tests.support.postgres import create_database

SIZES = (1_000, 100_000)
_END = "UPDATE contests_contest SET ends_at = now() WHERE kind = 'public'"
_IS_CLOSING = """
SELECT EXISTS (SELECT FROM contests_board WHERE status = 'playing')
    OR told_until IS DISTINCT FROM
    (SELECT player_id FROM contests_entrant ORDER BY contest_id DESC, player_id DESC LIMIT 1)
FROM contests_contest WHERE kind = 'public'
"""


def run(postgres: str, redis: str) -> None:
    with ExitStack() as stack:
        servers = [stack.enter_context(rig.our_server(create_database(postgres))) for _ in SIZES]
        for server, size in zip(servers, SIZES, strict=True):
            rig.fill(server.env, size, module="entrants")
        contests = {server: server.start().api.get("/contests").json()["results"][0] for server in servers}

        def read(path: str) -> Callable[[Any, int], float]:
            return lambda server, n: milliseconds(_player(server, NEWCOMERS + n).get, path.format(**contests[server]))

        def finish(server: Any, number: int) -> float:
            player = _player(server, number)
            return _moves(player, begin(player, contests[server]))[-1]

        measures = {
            "the first page of standings, with `me`": read("/contests/{id}/standings"),
            "the contest, with `me`": read("/contests/{id}"),
            "the move that finishes a board": finish,
        }
        rows = []
        for name, measure in measures.items():
            times = [[measure(server, number) for server in servers] for number in range(NEWCOMERS)]
            few, many = map(median, zip(*times, strict=True))
            rows.append([name, f"{few:.1f}", f"{many:.1f}", f"{many / few:.2f}"])
        show(["median ms", "1,000 players", "100,000 players", "ratio"], *rows)
        _close(servers[-1])


def _player(server: Any, number: int) -> Any:
    return Client(server.http, f"player{number}")


def _moves(player: Any, match: Any) -> list[float]:
    """Play it out, and return each move's milliseconds."""
    times = []
    while match["turn"]:
        (name, body), began = next_move(match), time.perf_counter()
        match = player.do(match, name, **body)
        times.append(1000 * (time.perf_counter() - began))
    return times


def _close(server: Any) -> None:
    """A bystander plays solo matches without a pause, first for 20 s and then until the closing is done."""

    def watch(name: str, goes_on: Callable[[float], Any]) -> list[str]:
        began, times = time.monotonic(), []
        while goes_on(time.monotonic() - began):
            times += _moves(bystander, bystander.create())
        figures = (median(times), quantiles(times, n=100)[-1], max(times), time.monotonic() - began)
        return [name, *(f"{figure:.0f}" for figure in figures)]

    bystander = _player(server, 0)
    with psycopg.connect(server.env["DATABASE_URL"], autocommit=True) as database:
        before = watch("before", lambda seconds: seconds < 20)
        database.execute(_END)
        during = watch("while it closes", lambda seconds: database.execute(_IS_CLOSING).fetchone() == (True,))
    show(["a bystander's move", "median ms", "p99", "slowest", "seconds"], before, during)
