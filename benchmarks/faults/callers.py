"""Clients that outlast faults: one repeats each command with its key, and one resumes watching."""

import random
import secrets
import time
from collections.abc import Callable, Sequence
from concurrent.futures import Executor
from contextlib import ExitStack
from typing import Any, NamedTuple

import httpx
from websockets.exceptions import WebSocketException

from benchmarks.faults.ledger import Event, Json, Ledger, Move, events_in
from tests.support.programs import PATIENCE

# Shorter than a long freeze, so that a frozen server wakes up to commands that the other has since stored.
TIMEOUT = 2
SOCKET_OPTIONS = {"open_timeout": TIMEOUT, "close_timeout": 0.1}
CUT_OFF = (OSError, WebSocketException, httpx.TransportError)


class Answer(NamedTuple):
    status: int
    body: Json  # a problem, or whatever was asked for


class Caller:
    """Sends one command at a time, mostly to the server that answered the last."""

    def __init__(self, servers: Sequence[Any], ledger: Ledger, pool: Executor, chance: random.Random) -> None:
        self.servers, self.ledger, self.pool, self.chance = [*servers], ledger, pool, chance
        self.sockets: dict[tuple[str, Any], tuple[Any, ExitStack]] = {}

    def get(self, player: Any, path: str) -> Json:
        return _body(self._insist(lambda server: _request(player.on(server), "GET", path))[0])

    def sign_up(self, path: str, body: Callable[[], Json]) -> Json:
        """This takes no key, so each try asks for another account."""
        return _body(self._insist(lambda server: _request(server.api, "POST", path, body(), timeout=10))[0])

    def command(self, player: Any, path: str, body: Json) -> Json:
        """Make or join a match, and return it."""
        key = secrets.token_hex(8)
        for answer in self._insist(lambda server: _request(player.on(server), "POST", path, body, key), twice=0.15):
            match = _body(answer)["match"]
            self.ledger.acknowledge(match["id"], events_in(answer.body))
        return match

    def move(self, player: Any, move: Move) -> Json | None:
        """The match after the move, or None if that was refused as stale."""

        def attempt(server: Any) -> Answer:
            if self.chance.random() < 0.5:
                return self._over_socket(player, server, move)
            return _request(player.on(server), "POST", f"/matches/{move.match}/{move.name}", move.body, move.key)

        answers = self._insist(attempt, twice=0.15)
        if all(answer.body.get("code") == "stale_version" for answer in answers):
            return None
        for answer in answers:
            assert answer.status == 200, f"{move} got {answers}"
            self.ledger.acknowledge(move.match, events := events_in(answer.body))
            assert events and events[0].seq == move.version + 1, f"{move} got {answer}"
        self.ledger.accepted.append(move)
        return answers[0].body["match"]

    def hang_up(self) -> None:
        while self.sockets:
            self.sockets.popitem()[1][1].close()

    def _insist(self, attempt: Callable[[Any], Answer], twice: float = 0) -> list[Answer]:
        """Try until there is a final answer. `twice` is the share of tries that go to both servers at once."""
        give_up = time.monotonic() + PATIENCE
        if self.chance.random() < 0.2:
            self.servers.reverse()
        while time.monotonic() < give_up:
            twin = self.pool.submit(self._try, attempt, self.servers[1]) if self.chance.random() < twice else None
            answers = [self._try(attempt, self.servers[0])]
            if twin:
                self.ledger.notes.append("twins")
                answers.append(twin.result(PATIENCE))
            if final := [answer for answer in answers if answer]:
                return final
            self.ledger.notes.append("retries")
            self.servers.reverse()
            # Sooner than Retry-After asks, so that retries meet a server in the midst of its recovery.
            time.sleep(self.chance.uniform(0.05, 0.4))
        raise TimeoutError(f"Neither server gave a final answer in {PATIENCE} s.")

    def _try(self, attempt: Callable[[Any], Answer], server: Any) -> Answer | None:
        try:
            answer = attempt(server)
        except CUT_OFF:
            return None
        if answer.status > 499 and answer.status != 503:
            self.ledger.surprises.append(f"A command got {answer}.")
        return None if answer.status > 499 or answer.status == 429 else answer

    def _over_socket(self, player: Any, server: Any, move: Move) -> Answer:
        """An ack names no events, so those that came before it stand for them."""
        if (line := (player.id, server)) not in self.sockets:
            stack, opening = ExitStack(), player.on(server).watch({"id": move.match}, move.version, **SOCKET_OPTIONS)
            self.sockets[line] = stack.enter_context(opening), stack
        socket, give_up = self.sockets[line][0], time.monotonic() + TIMEOUT
        try:
            socket.send(type=move.name, id=move.key, idempotency_key=move.key, **move.body)
            while (frame := socket.read(max(0, give_up - time.monotonic())))["type"] not in ("ack", "error"):
                pass
        except CUT_OFF:
            self.sockets.pop(line)[1].close()
            raise
        if frame["type"] == "error":
            if frame.get("id") != move.key:
                self.sockets.pop(line)[1].close()
            return Answer(frame["error"]["status"], frame["error"])
        assert frame["id"] == move.key, f"{move} got {frame}"
        self.ledger.notes.append("acks")
        events = [event for event in socket.events if move.version < event["seq"] <= frame["version"]]
        return Answer(200, {"match": socket.match, "events": events})


class Watcher:
    """Stays through any silence, so a server that fails to catch it up is found out. A restless one moves anyway."""

    def __init__(self, servers: Sequence[Any], ledger: Ledger, match: Json, restless: bool) -> None:
        self.servers, self.ledger, self.restless = [*servers], ledger, restless
        self.match, self.seen = {"id": match["id"]}, list[Event]()
        ledger.watched.append((match["id"], self.seen))

    def follow(self, *endings: str) -> None:
        """Until the match has one of these statuses."""
        self._give_up = time.monotonic() + 2 * PATIENCE
        while self.match.get("status") not in endings:
            try:
                after = self.seen[-1].seq if self.seen else 0
                with self.servers[0].api.watch(self.match, after, **SOCKET_OPTIONS) as socket:
                    self._read(socket, endings)
            except CUT_OFF:
                time.sleep(0.2)
            assert time.monotonic() < self._give_up, f"A watcher waited in vain after {self.match}"
            self.servers.reverse()

    def _read(self, socket: Any, endings: Sequence[str]) -> None:
        self.ledger.notes.append("watches")
        while self.match.get("status") not in endings and not (self.restless and len(socket.frames) > 8):
            try:
                frame = socket.next("update", "error")
            except TimeoutError:
                raise AssertionError(f"A watcher's socket stayed open, with no news after {self.match}") from None
            if frame["type"] == "error":
                assert frame["error"]["status"] == 503, f"A watcher of {self.match} got {frame}"
                raise ConnectionError
            self.seen += events_in(frame)
            self.match = {name: frame["match"][name] for name in ("id", "status", "version")}
            if frame["events"]:
                self._give_up = time.monotonic() + 2 * PATIENCE


def _request(
    client: Any, method: str, path: str, body: Json | None = None, key: str | None = None, timeout: float = TIMEOUT
) -> Answer:
    response = client.request(method, path, body, key, timeout=timeout)
    is_json = "json" in response.headers.get("content-type", "")
    return Answer(response.status_code, response.json() if is_json else {"text": response.text})


def _body(answer: Answer) -> Json:
    assert answer.status in (200, 201), answer
    return answer.body
