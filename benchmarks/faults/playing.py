"""Matches of every kind, played and watched on two servers, and replaced as they end."""

import random
import secrets
import threading
import time
import traceback
from collections import Counter
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from functools import partial
from itertools import combinations
from typing import Any, Self

from benchmarks.faults.callers import Caller, Watcher
from benchmarks.faults.ledger import Json, Ledger, Move
from tests.support.client import ME, OPEN, PASSWORD, Client, mover
from tests.support.programs import PATIENCE, until

TABLES = ["friends", "hops", "clocked", "quick"] * 4
BEAT = 0.2  # Every table moves on the beat, so that moves arrive together.
CLOCK = 2
RATED_MEETINGS = 3
VOID_EVERY = 10
ENDINGS = ("finished", "cancelled")


class Play:
    """Runs while it is entered. On leaving, the matches in hand are played out."""

    def __init__(self, servers: Sequence[Any], ledger: Ledger, seed: int) -> None:
        self.servers, self.ledger, self.seed = servers, ledger, seed
        self.leaving, self._pairing = threading.Event(), threading.Lock()
        self._idle: list[Any] = []
        self._meetings: Counter[frozenset[Any]] = Counter()
        self._voidable: list[list[Watcher]] = []

    def __enter__(self) -> Self:
        # A table, its two watchers and its twin request each take a thread.
        self._pool = ThreadPoolExecutor(4 * (len(TABLES) + 1))
        self._jobs = [self._pool.submit(self._guard, self._table, kind, n) for n, kind in enumerate(TABLES)]
        self._jobs.append(self._pool.submit(self._guard, self._void_some))
        return self

    def __exit__(self, *error: object) -> None:
        self.leaving.set()
        if wait(self._jobs, 5 * PATIENCE).not_done:
            self.ledger.surprises.append("Some matches were never played out.")
        self._pool.shutdown(wait=False)

    def goes_on(self, moves: int = len(TABLES)) -> bool:
        """Wait for this many more moves. False if a client has given up."""
        goal = len(self.ledger.accepted) + moves
        for _ in until(lambda: self.leaving.is_set() or len(self.ledger.accepted) >= goal):
            time.sleep(0.02)
        return not self.leaving.is_set()

    def _guard(self, job: Callable[..., None], *arguments: Any) -> None:
        try:
            job(*arguments)
        except Exception:
            self.ledger.surprises.append(traceback.format_exc())
            self.leaving.set()

    def _table(self, kind: str, number: int) -> None:
        caller = Caller(self.servers, self.ledger, self._pool, random.Random(f"{self.seed}:{number}"))
        guests = [] if kind == "quick" else [_player(caller.sign_up("/auth/guest", dict)) for _ in range(2)]
        while not self.leaving.is_set():
            match, players = self._pair(caller) if kind == "quick" else (_host(caller, kind, *guests), guests)
            watchers = [Watcher(caller.servers, self.ledger, match, restless) for restless in (False, True)]
            watching = [self._pool.submit(self._guard, watcher.follow, *ENDINGS) for watcher in watchers]
            try:
                while match["turn"]:
                    match = _move(caller, mover(match, players), match)
            finally:
                caller.hang_up()
            assert not wait(watching, 3 * PATIENCE).not_done, f"A watcher never saw match {match['id']} end."
            self.ledger.notes.append("rated" if match["rated"] else kind)
            if kind == "quick":
                self._idle += players
            if match["rated"] and match["status"] == "finished":
                self._voidable.append(watchers)

    def _pair(self, caller: Caller) -> tuple[Json, list[Any]]:
        """Partners change, so that one rating depends on many. One pair asks at a time, so that it stays a pair."""
        assert self._pairing.acquire(timeout=3 * PATIENCE)
        try:
            while not (pair := self._fresh_pair()):
                self._idle.append(_player(caller.sign_up("/auth/register", _credentials)))
            self._meetings[frozenset(pair)] += 1
            for player in pair:
                self._idle.remove(player)
            # A second round is needed only if a long outage freed the first seat.
            for player in 3 * pair:
                if (match := caller.command(player, "/quick-match", {}))["status"] != "waiting":
                    return match, pair
            raise AssertionError(f"Two players kept asking, and {match} did not start.")
        finally:
            self._pairing.release()

    def _fresh_pair(self) -> list[Any]:
        pairs = combinations(self._idle, 2)
        return next(([*pair] for pair in pairs if self._meetings[frozenset(pair)] < RATED_MEETINGS), [])

    def _void_some(self) -> None:
        """Any rated match that has finished, whose watchers then resume."""
        chance = random.Random(self.seed)
        while not self.leaving.wait(VOID_EVERY if self._voidable else BEAT):
            if self._voidable:
                watchers = self._voidable.pop(chance.randrange(len(self._voidable)))
                for _ in until(partial(_void, self.servers[0], watchers[0].match["id"])):
                    time.sleep(0.5)
                self.ledger.notes.append("voided")
                for watcher in watchers:
                    watcher.follow("voided")


def _credentials() -> Json:
    return {"username": f"u{secrets.token_hex(5)}", "password": PASSWORD}


def _player(session: Json) -> Any:
    return Client(None, session["token"], session["player"]["id"])


def _host(caller: Caller, kind: str, host: Any, guest: Any) -> Json:
    rules = {"wins_needed": caller.chance.choice([1, 1, 2])}
    if kind == "hops":
        seats = caller.chance.sample([ME, {"kind": "bot"}], 2)
        return caller.command(host, "/matches", {"seats": seats, "rules": rules})
    setup = {"seats": [ME, OPEN], "rules": rules, "visibility": "public"}
    match = caller.command(host, "/matches", setup | {"clock_seconds": CLOCK if kind == "clocked" else None})
    return caller.command(guest, f"/matches/{match['id']}/join", {})


def _move(caller: Caller, player: Any, match: Json) -> Json:
    chance, turn, key, version = caller.chance, match["turn"], secrets.token_hex(8), match["version"]
    # The nonce marks a stored roll with its key.
    name, body = ("shut", {"tiles": chance.choice(turn["options"])}) if turn["dice"] else ("roll", {"nonce": key})
    if chance.random() < 0.01:
        name, body = "resign", {"seat": turn["seat"]}
    if match["clock_seconds"] == CLOCK and chance.random() < 0.05:
        time.sleep(CLOCK - chance.uniform(0, BEAT))  # Race the clock.
    time.sleep(-time.monotonic() % BEAT)
    if chance.random() < 0.03:
        # A move that must fail, among neighbours that must not.
        stale = Move(f"stale-{key}", match["id"], version, name, body | {"version": version - 1})
        assert caller.move(player, stale) is None, f"{stale} was accepted."
    # Without a version, nothing but the key keeps a repeat from being stored.
    if match["clock_seconds"] or chance.random() < 0.3:
        body |= {"version": version}
    if after := caller.move(player, move := Move(key, match["id"], version, name, body)):
        return after
    caller.ledger.refused.append(move)
    return caller.get(player, f"/matches/{match['id']}")


def _void(server: Any, match: str) -> bool:
    """False if the database was away."""
    try:
        server.shell(f"from games.services.play import moderation; moderation.void({match!r})")
    except AssertionError as error:
        if "deadlock" in str(error) or "The database (DATABASE_URL" not in str(error):
            raise
        return False
    return True
