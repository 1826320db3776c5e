"""How fast the feed is read, and what it costs the moves."""

import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from typing import Any

from benchmarks import rig
from benchmarks.rig import Figures, ratio, show, spread
from tests.support.client import ok
from tests.support.patched import patched
from tests.support.postgres import create_database
from tests.support.service import Service

ENTRIES, MATCHES, MOVE_ROUNDS, POLL_SECONDS = 100_000, 96, 15, 0.2
# Copies of a real match's entry, which nobody has read yet.
FILL = f"""
from games.studio.models import FeedEntry
one = FeedEntry.objects.filter(type="match_ended").values("type", "at", "data").first()
FeedEntry.objects.bulk_create((FeedEntry(**one) for _ in range({ENTRIES})), batch_size=1000)
"""
WITHOUT_THE_FEED = """
from games.store import projections
from games.studio import entries, feed
projections.registered[:] = [one for one in projections.registered if not isinstance(one, entries.Endings)]
feed.add = lambda *entry: None
"""


def run(postgres: str, redis: str) -> None:
    rows = []
    for database in ("PostgreSQL", "SQLite"):
        new_url = partial(create_database, postgres) if database == "PostgreSQL" else str
        rates, moves = _reading(new_url()), _moving(new_url(), new_url())
        rows.append(
            [database, spread(rates, ",.0f"), *(ratio(moves, "with", "without", one) for one in ("rate", "cpu"))]
        )
    show(
        ["the feed on", "entries read a second", "moves a second, with it / without", "CPU for a move, likewise"], *rows
    )


def _reading(url: str) -> list[float]:
    with rig.our_server(url, limits=True) as server:
        ana, bia = server.start().api.guest(), server.api.guest()
        bia.do(ana.against(bia), "resign")
        (service := Service.of(server)).follow()
        rates = []
        for _ in range(rig.ROUNDS):
            server.shell(FILL)
            began, count = time.perf_counter(), 0
            while (page := ok(service.feed(service.cursor)))["results"]:
                service.cursor, count = page["cursor"], count + len(page["results"])
            rates.append(count / (time.perf_counter() - began))
        return rates


def _moving(url: str, other_url: str) -> rig.Results:
    """One server has the feed and a reader. The other is the same code, and writes no entry."""
    with ExitStack() as stack:
        usual = stack.enter_context(rig.our_server(url, limits=True))
        bare = stack.enter_context(rig.our_server(other_url, limits=True, program=patched(WITHOUT_THE_FEED)))
        with_it, without = (partial(rig.on_daphne(server).load, "moves", matches=MATCHES) for server in (usual, bare))
        service = Service.of(usual)

        def with_a_reader() -> Figures:
            with _following(service):
                return with_it()

        return rig.take_turns({"with": with_a_reader, "without": without}, MOVE_ROUNDS)


@contextmanager
def _following(service: Any) -> Iterator[None]:
    def follow() -> None:
        while not stop.wait(POLL_SECONDS):
            service.cursor = ok(service.feed(service.cursor))["cursor"]

    stop = threading.Event()
    (reader := threading.Thread(target=follow)).start()
    try:
        yield
    finally:
        stop.set()
        reader.join()
