"""A caller of the API, in this process or over the network."""

import json
import secrets
import time
from contextlib import suppress

import httpx
from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect

from common.errors import Overloaded
from tests.support.programs import PATIENCE
from tests.support.threads import burst

ME, OPEN, LOCAL = {"kind": "me"}, {"kind": "open"}, {"kind": "local", "name": "Caio"}
PASSWORD = "correct horse battery"


def ok(response, status=200):
    assert response.status_code == status, response.text
    return response.json() if response.content else None


def refused(response, status, code):
    """Assert that the answer is this problem, and return it."""
    assert response.status_code == status, response.text
    assert response.headers["content-type"].partition(";")[0] == "application/problem+json"
    problem = response.json()
    assert (problem["status"], problem["code"]) == (status, code), problem
    assert problem["title"] and problem["detail"]
    return problem


def invalid(response):
    """The names of the fields that were refused."""
    return set(refused(response, 400, "invalid")["errors"])


def types(events):
    return [event["type"] for event in events]


def next_move(match):
    """A legal command for the seat that is to play, and its body."""
    turn = match["turn"]
    return ("shut", {"tiles": turn["options"][0]}) if turn["action"] == "shut" else ("roll", {})


def mover(match, players):
    seat = next(seat for seat in match["seats"] if seat["seat"] == match["turn"]["seat"])
    return next(player for player in players if player.id == (seat["player"] or match["host"]))


def play_out(match, *players):
    while match["turn"]:
        match = mover(match, players).move(match)
    return match


def befriend(player, other):
    for one, whom in ((player, other), (other, player)):
        ok(one.request("PUT", f"/me/friends/{whom.id}"))


class Client:
    def __init__(self, http, token=None, id=None):
        self.http, self.token, self.id = http, token, id

    def on(self, server):
        return Client(server.http, self.token, self.id)

    @property
    def anonymous(self):
        return Client(self.http)

    def request(self, method, path, body=None, key=None, headers=None, **options):
        headers = (
            ({"Authorization": f"Bearer {self.token}"} if self.token else {})
            | ({"Idempotency-Key": key} if key else {})
            | (headers or {})
        )
        path = "/api/v1" + path.rpartition("/api/v1")[2]
        give_up = time.monotonic() + (PATIENCE if getattr(burst, "is_patient", False) else 0)
        while True:
            response = self.http.request(method, path, json=body, headers=headers, **options)
            if response.status_code != 503 or Overloaded.detail not in response.text or time.monotonic() >= give_up:
                return response
            time.sleep(0.2)

    def get(self, path, headers=None, **params):
        return self.request("GET", path, headers=headers, params=params or None)

    def post(self, path, body=None, **options):
        return self.request("POST", path, body, **options)

    def patch(self, path, body=None, **options):
        return self.request("PATCH", path, body, **options)

    def session(self, response, status=200):
        answer = ok(response, status)
        return Client(self.http, answer["token"], answer["player"]["id"])

    def guest(self, name=None):
        return self.session(self.post("/auth/guest", {"name": name} if name else {}), 201)

    def register(self, username=None, **fields):
        body = {"username": username or f"u{secrets.token_hex(5)}", "password": PASSWORD} | fields
        return self.session(self.post("/auth/register", body), 201)

    def log_in(self, login, password=PASSWORD, **fields):
        return self.session(self.post("/auth/login", {"login": login, "password": password} | fields))

    def create(self, *seats, **fields):
        return ok(self.post("/matches", ({"seats": seats} if seats else {}) | fields), 201)["match"]

    def command(self, match, name, key=None, **body):
        return self.post(f"/matches/{match['id']}/{name}", body, key=key)

    def do(self, match, name, **body):
        return ok(self.command(match, name, **body))["match"]

    def move(self, match):
        name, body = next_move(match)
        return self.do(match, name, **body)

    def quick(self, players=2):
        return ok(self.post("/quick-match", {"players": players}))["match"]

    def fetch(self, match):
        return ok(self.get(f"/matches/{match['id']}"))

    def log(self, match):
        return ok(self.get(f"/matches/{match['id']}/record"))["events"]

    def code(self, match):
        return ok(self.get(f"/matches/{match['id']}/invite"))["code"]

    def against(self, *others, **fields):
        """A started match that this player hosts."""
        match = self.create(ME, *[OPEN] * len(others), **fields)
        code = self.code(match)
        for other in others:
            match = ok(other.post(f"/invites/{code}/join"))["match"]
        return match

    def pages(self, path, **params):
        page = ok(self.get(path, **params))
        yield page["results"]
        while page["next"]:
            page = ok(self.get(page["next"]))
            yield page["results"]

    def socket(self, path, **options):
        headers = ({"Authorization": f"Bearer {self.token}"} if self.token else {}) | options.pop("headers", {})
        url = f"{self.http.base_url.scheme.replace('http', 'ws')}://{self.http.base_url.netloc.decode()}{path}"
        if url.startswith("wss"):
            options["ssl"] = httpx.create_ssl_context(verify=False)  # The test made the certificate.
        return Socket(url, additional_headers=headers, **options)

    def watch(self, match, after=None, **options):
        return self.socket(f"/ws/v1/matches/{match['id']}" + ("" if after is None else f"?after={after}"), **options)


class Socket:
    """Keeps every frame that it reads in `frames`, and every event in `events`."""

    def __init__(self, url, **options):
        self.opening = connect(url, **{"proxy": None, "max_size": None, "max_queue": None} | options)
        self.frames, self.events, self.match = [], [], None

    def __enter__(self):
        self.connection = self.opening.__enter__()
        return self

    def __exit__(self, *error):
        self.opening.__exit__(None, None, None)

    def send(self, **frame):
        self.connection.send(json.dumps(frame))

    def read(self, timeout=30):
        frame = json.loads(self.connection.recv(timeout))
        self.frames.append(frame)
        if frame["type"] == "update":
            self.match = frame["match"]
            self.events += frame["events"]
        return frame

    def next(self, *kinds):
        """The next frame of these types, or of any that is not background noise."""
        for frame in self._reading():
            if frame["type"] in kinds if kinds else frame["type"] not in ("presence", "heartbeat", "changed"):
                return frame

    def until(self, version):
        while self.match is None or self.match["version"] < version:
            self.next("update")
        return self.events

    def until_present(self, online, spectators):
        while self.next("presence", "heartbeat") != {"type": "presence", "online": online, "spectators": spectators}:
            assert self.frames[-1]["type"] == "presence", self.frames

    def closing(self):
        """Read to the end. Return the close code, and the code of the problem that came just before."""
        with suppress(ConnectionClosed):
            list(self._reading())
        return self.connection.close_code, self.frames[-1]["error"]["code"]

    def _reading(self):
        """Heartbeats would keep a single read's timeout from ever running out."""
        give_up = time.monotonic() + PATIENCE
        while time.monotonic() < give_up:
            yield self.read()
        raise TimeoutError(f"Still waiting after {PATIENCE} s. The last frames were {self.frames[-3:]}")
