"""The last release and this code, on one PostgreSQL and Redis, as during an upgrade or after a rollback."""

import itertools
import secrets
from contextlib import ExitStack
from functools import partial
from types import SimpleNamespace

import pytest

from tests.support import contests, release
from tests.support.challenges import block, challenge, challenges, finished, open_list, told
from tests.support.client import LOCAL, ME, OPEN, PASSWORD, befriend, mover, next_move, ok, refused, types
from tests.support.crowd import Crowd
from tests.support.neighbours import Receiver
from tests.support.postgres import Postgres
from tests.support.programs import eventually
from tests.support.redis import Redis
from tests.support.server import Server
from tests.support.threads import at_once

pytestmark = [pytest.mark.services, pytest.mark.timeout(900)]


@pytest.fixture(scope="module")
def program(tmp_path_factory):
    return release.install(tmp_path_factory.mktemp("release"))


def test_two_servers_are_upgraded_in_turn_under_play_and_taken_back(tmp_path, program):
    with ExitStack() as stack:
        postgres, redis = map(stack.enter_context, (Postgres(), Redis()))
        env = {"DATABASE_URL": postgres.url, "REDIS_URL": redis.url}
        servers = [stack.enter_context(Server(tmp_path, program, **env)).start() for _ in range(2)]
        new, ana = stack.enter_context(Server(tmp_path, **env)), servers[0].api.register("ana")
        with Crowd(servers) as crowd:
            crowd.plays_on()
            for done in (servers[0].run("backup", "before.sqlite3"), new.run("migrate")):
                assert done.returncode == 0, done.stderr
            for version in (new.program, program):
                for server in servers:
                    assert server.stop() == 0
                    server.program = version
                    server.start()
                    crowd.plays_on()
                    ok(server.api.guest().post("/reports", {"player": ana.id, "reason": "name"}), 201)
        crowd.assert_nothing_was_lost()
        for server in (*servers, new):
            server.assert_verifies()
        assert not any("Traceback" in server.log for server in servers)

    with Server(tmp_path / "restored", bare=True) as restored:
        assert restored.run("restore", tmp_path / "before.sqlite3").returncode == 0
        assert restored.start().api.log_in("ana").id == ana.id
        restored.assert_verifies()


def test_the_two_versions_share_every_kind_of_match(tmp_path, program):
    with ExitStack() as stack:
        postgres, redis, relay = map(stack.enter_context, (Postgres(), Redis(), Receiver()))
        env = {"DATABASE_URL": postgres.url, "REDIS_URL": redis.url} | Receiver.settings(relay.url)
        old, new = (stack.enter_context(Server(tmp_path, **env, **which)) for which in ({"program": program}, {}))
        ana, bia = old.start("--demo").api.register("ana"), old.api.register("bia")
        begun = ana.move(ana.against(bia))
        offer = ana.do(finished(ana, bia, visibility="public"), "rematch")
        new.start()
        assert challenges(bia.on(new)) == [offer["id"]] and offer["id"] not in open_list(new.api)
        eventually(lambda: all("Connected to Redis" in server.log for server in (old, new)))
        site = SimpleNamespace(old=old, new=new, ana=ana, bia=bia, turns=itertools.cycle([(old, new), (new, old)]))

        play_out(site, begun)
        for _ in range(2):
            play_every_kind(site)
            news_and_accounts_cross_over(site)
            challenges_friends_and_merges_cross_over(site)
            next(site.turns)
        ratings_agree_after_a_race_and_a_void(site)
        the_release_removes_an_idle_guest_whom_new_tables_name(site)
        what_the_release_leaves_undone_is_finished(site)
        with Crowd([old, new]) as crowd:
            crowd.plays_on()
            # Going back: the release starts again on whatever this code has migrated.
            assert old.stop() == 0
            old.start()
            crowd.plays_on()
        crowd.assert_nothing_was_lost()

        assert {"match_started", "your_turn", "rematch_created"} <= set(types(relay.accepted.values()))
        for server in (new, old):
            for command in ("verify", "rebuild", "verify"):
                done = server.run(command)
                assert done.returncode == 0, done.stdout + done.stderr
            assert "Traceback" not in server.log
        new.assert_verifies()


def send(site, player, path, body=None):
    """To one version, and again with the same key to the other, which must know it for a repeat."""
    key = secrets.token_hex(8)
    first, again = (player.on(server).post(path, body, key=key) for server in next(site.turns))
    assert first.status_code == again.status_code < 300, (first.text, again.text)
    assert first.json()["events"] == again.json()["events"]
    return first.json()["match"]


def play_out(site, match):
    with site.ana.on(site.old).watch(match, after=0) as on_old, site.ana.on(site.new).watch(match, after=0) as on_new:
        while match["turn"]:
            name, body = next_move(match)
            match = send(site, mover(match, [site.ana, site.bia]), f"/matches/{match['id']}/{name}", body)
        assert on_old.until(match["version"]) == on_new.until(match["version"]) == site.ana.log(match)
    assert release.keeps(site.ana.on(site.new).fetch(match), site.ana.on(site.old).fetch(match))
    return match


def play_every_kind(site):
    ana, bia = site.ana, site.bia
    for setup in (
        {},
        {"seats": [ME, LOCAL], "rules": {}, "clock_seconds": None},
        {"seats": [{"kind": "bot"}, ME], "rules": {"tiles": 10, "wins_needed": 2}, "visibility": "private"},
    ):
        play_out(site, send(site, ana, "/matches", setup))
    match = send(site, ana, "/matches", {"seats": [ME, OPEN, OPEN], "visibility": "public"})
    path = f"/matches/{match['id']}"
    for step in (f"{path}/join", f"{path}/leave", f"/invites/{ana.code(match)}/join"):
        send(site, bia, step)
    play_out(site, send(site, ana, f"{path}/start", {"fill": "easy"}))
    send(site, ana, f"{path}/rematch")
    again = send(site, bia, f"{path}/rematch")
    play_out(site, again if again["status"] == "finished" else send(site, bia, f"/matches/{again['id']}/resign"))
    send(site, ana, "/quick-match")
    assert play_out(site, send(site, bia, "/quick-match", {"players": 2}))["rated"]


def news_and_accounts_cross_over(site):
    here, there = next(site.turns)
    next(site.turns)
    caio = here.api.register(name="Caio")
    phone = there.api.log_in(ok(caio.get("/me"))["username"])
    with phone.socket("/ws/v1/me") as socket:
        socket.next()
        match = caio.create(ME, LOCAL, clock_seconds=2)
        assert socket.next()["match"]["id"] == match["id"]
        eventually(lambda: phone.fetch(match)["status"] == "cancelled")
        ok(caio.post("/me/delete", {"password": PASSWORD}), 204)
        assert socket.closing() == (4401, "unauthenticated")
    refused(phone.get("/me"), 401, "unauthenticated")


def ratings_agree_after_a_race_and_a_void(site):
    players, played = [server.api.register() for server in (site.old, site.new) * 4], []
    for order in (players, players[1:] + players[:1], players[::-1]):
        matches = [match for match in (player.quick() for player in order) if match["rated"]]
        losers = [
            first if n % 2 else second for n, (first, second) in enumerate(zip(order[::2], order[1::2], strict=True))
        ]
        played += at_once(partial(loser.do, match, "resign") for loser, match in zip(losers, matches, strict=True))
    site.new.shell(f"from games.services.play import moderation; moderation.void('{played[0]['id']}')")


def challenges_friends_and_merges_cross_over(site):
    here, there = next(site.turns)
    next(site.turns)
    host, taker, blocker, leaver, guest = players = [here.api.guest() for _ in range(5)]
    befriend(host, taker.on(there))
    matches = [challenge(host, player, visibility="public") for player in players[1:]]
    assert challenges(taker.on(there)) == [matches[0]["id"]] and told(taker.on(there), "challenge")
    assert not {match["id"] for match in matches} & {*open_list(there.api)}
    block(blocker.on(there), host)
    ok(leaver.on(there).post("/me/delete"), 204)
    for server in (there, here):
        assert ok(taker.on(server).post("/me/merge", {"token": guest.token})) == {"matches": 1}
    taker.on(there).do(matches[0], "join")
    eventually(lambda: [host.fetch(one)["status"] for one in matches] == ["playing", *["cancelled"] * 2, "waiting"])
    assert challenges(taker) == challenges(taker.on(there)) == [matches[3]["id"]]


def the_release_removes_an_idle_guest_whom_new_tables_name(site):
    guest, other = site.new.api.guest(), site.new.api.guest()
    ok(guest.request("PUT", f"/me/friends/{other.id}"))
    ok(guest.post("/auth/logout"), 204)
    site.old.shell(
        f"Player.objects.filter(id='{guest.id}').update(created_at='2020-01-01T00:00Z');"
        "from games.services import departures; departures.remove_idle_guests()"
    )
    refused(other.get(f"/players/{guest.id}"), 404, "not_found")


def what_the_release_leaves_undone_is_finished(site):
    """It writes no jobs, only the rows that say that work is due."""
    guest, owner = site.old.api.guest(), site.old.api.guest()
    match, contest = guest.create(), contests.host(owner, boards=1)
    board = contests.begin(owner, contest)
    assert site.old.stop() == 0
    site.old.shell(
        "from accounts.services import devices, tokens; from games.contests import hosting;"
        "from games.services import merging;"
        f"merging._begin(devices.authenticate('{owner.token}'), tokens.hash_token('{guest.token}'), None);"
        f"hosting.cancel(hosting.find('{contest['id']}'))"
    )
    owner = owner.on(site.new)
    eventually(lambda: (owner.fetch(match)["host"], owner.fetch(board)["status"]) == (owner.id, "cancelled"))
    site.old.start()
