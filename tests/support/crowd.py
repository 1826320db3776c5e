"""Players who retry and spectators who resume, as the client guide tells them to, across any of several servers."""

import itertools
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import httpx
from websockets.exceptions import WebSocketException

from tests.support.client import LOCAL, next_move, ok
from tests.support.programs import eventually

PATIENCE = 120


class Crowd:
    def __init__(self, servers, matches=3):
        self.servers, self.player = servers, servers[0].api.guest()
        rules = {"wins_needed": 5, "tiles": 12}
        self.matches = [self.player.create(*[LOCAL] * 64, rules=rules) for _ in range(matches)]
        self.acknowledged = {match["id"]: self.player.log(match) for match in self.matches}
        self.seen, self.failures, self.closings = [], [], []
        self._leaving = threading.Event()

    def __enter__(self):
        self._pool = ThreadPoolExecutor(3 * len(self.matches))
        self._playing = [self._pool.submit(self._play, match) for match in self.matches]
        self._watching = [self._pool.submit(self._watch, match, first) for match in self.matches for first in (0, 1)]
        return self

    def __exit__(self, *error):
        self._leaving.set()
        self._pool.shutdown(wait=False)
        for playing in self._playing:
            playing.result(PATIENCE)
        self.seen = [watching.result(PATIENCE) for watching in self._watching]

    def plays_on(self, events=20):
        """Wait until every match has moved on."""
        goals = {match: len(log) + events for match, log in self.acknowledged.items()}
        eventually(lambda: all(len(self.acknowledged[match]) >= goal for match, goal in goals.items()), 60)

    def assert_nothing_was_lost(self):
        logs = {match["id"]: self.player.log(match) for match in self.matches}
        assert self.acknowledged == logs
        assert self.seen == [log for log in logs.values() for _ in range(2)]

    def _play(self, match):
        servers = itertools.cycle(self.servers)
        while True:
            name, body = ("resign", {}) if self._leaving.is_set() else next_move(match)
            answer = self._insist(servers, match, name, body)
            match = answer["match"]
            self.acknowledged[match["id"]] += answer["events"]
            if name == "resign":
                return
            time.sleep(0.02)

    def _insist(self, servers, match, name, body):
        give_up = time.monotonic() + PATIENCE
        while time.monotonic() < give_up:
            try:
                response = self.player.on(next(servers)).command(
                    match, name, f"{match['id']}:{match['version']}", **body
                )
                if response.status_code not in (502, 503):
                    return ok(response)
                self.failures.append(response.status_code)
            except httpx.TransportError as error:
                self.failures.append(error)
            time.sleep(0.05)
        raise TimeoutError

    def _watch(self, match, first):
        events, give_up = [], time.monotonic() + 2 * PATIENCE
        for server in itertools.islice(itertools.cycle(self.servers), first, None):
            assert time.monotonic() < give_up
            with suppress(OSError, WebSocketException), server.api.watch(match, after=len(events)) as socket:
                while (frame := socket.next("update", "error"))["type"] == "update":
                    events += frame["events"]
                    if frame["match"]["status"] != "playing":
                        return events
                self.closings.append(socket.closing())
            time.sleep(0.05)
