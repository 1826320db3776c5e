"""A studio's server that follows the feed all through a run of faults."""

import threading
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import cycle
from typing import Any, Self

import httpx

from benchmarks.faults.callers import TIMEOUT
from benchmarks.faults.ledger import Json, Logs
from tests.support.programs import PATIENCE
from tests.support.service import Service

ENTRY_OF = {"match_finished": "match_ended", "match_cancelled": "match_ended", "match_voided": "match_voided"}


class FeedReader:
    """It asks the servers in turn, so that both number entries."""

    def __init__(self, servers: Sequence[Any]) -> None:
        self._servers, self._service = cycle(servers), Service.of(servers[0])
        self._cursor: str | None = None
        self._stop, self._thread = threading.Event(), threading.Thread(target=self._follow)
        self.entries: list[Json] = []
        self._refusals: set[str] = set()

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *error: object) -> None:
        self._stop.set()
        self._thread.join()

    def _follow(self) -> None:
        while not self._stop.wait(0.05):
            self._read_page()

    def _read_page(self) -> bool:
        """Return whether it has reached the end."""
        query = {"after": self._cursor} if self._cursor else None
        with suppress(httpx.TransportError):
            answer = self._service.on(next(self._servers)).request(
                "GET", "/service/feed", params=query, timeout=TIMEOUT
            )
            if answer.is_success:
                page = answer.json()
                self.entries += page["results"]
                self._cursor = page["cursor"]
                return not page["results"]
            if answer.status_code != 503:
                self._refusals.add(f"The feed answered {answer.text}")
        return False

    def catch_up(self) -> None:
        give_up = time.monotonic() + PATIENCE
        while not self._read_page() and time.monotonic() < give_up:
            time.sleep(0.05)

    def not_once(self, logs: Logs) -> Iterator[str]:
        yield from self._refusals
        stored = Counter((ENTRY_OF[e.type], match) for match, log in logs.items() for e in log if e.type in ENTRY_OF)
        read = Counter((entry["type"], entry["data"]["match"]) for entry in self.entries if "match" in entry["data"])
        for type, match in stored | read:
            if stored[type, match] != read[type, match]:
                yield f"Match {match}: {type} was read {read[type, match]} times, not {stored[type, match]}."
