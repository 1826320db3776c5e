"""The last release and this code, on one PostgreSQL and Redis, as during an upgrade or after a rollback."""

import itertools
import secrets
from contextlib import ExitStack
from functools import partial
from types import SimpleNamespace

import pytest

from tests.support import release
from tests.support.challenges import block, challenge, challenges, finished, open_list, told
from tests.support.client import LOCAL, ME, OPEN, PASSWORD, mover, next_move, ok, refused, types
from tests.support.crowd import Crowd
from tests.support.neighbours import Receiver
from tests.support.postgres import Postgres
from tests.support.programs import eventually
from tests.support.redis import Redis
from tests.support.server import Server
from tests.support.threads import at_once

pytestmark = [pytest.mark.services, pytest.mark.timeout(900)]


def test_the_two_versions_share_every_kind_of_match(tmp_path):
    """One test, so that the release is installed once."""
    program = release.install(tmp_path / "release")
    with ExitStack() as stack:
        postgres, redis, relay = map(stack.enter_context, (Postgres(), Redis(), Receiver()))
        env = {"DATABASE_URL": postgres.url, "REDIS_URL": redis.url} | Receiver.settings(relay.url)
        versions = ({"program": program}, {"STB_WRITE_FORMAT": "1"})
        old, new = (stack.enter_context(Server(tmp_path, **env, **which)) for which in versions)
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
            next(site.turns)
        ratings_agree_after_a_race_and_a_void(site)
        a_merge_waits_and_a_claim_crosses_over(site)
        challenges_friends_and_notices_leave_the_release_working(site)
        the_releases_offers_are_followed(site)
        ended_matches_keep_their_order(site)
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
        without_the_setting_a_merge_goes_through(site)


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


def a_merge_waits_and_a_claim_crosses_over(site):
    guest, bia = site.old.api.guest(), site.bia.on(site.new)
    site.guest, match = guest, guest.against(site.bia)
    problem = refused(site.ana.on(site.new).post("/me/merge", {"token": guest.token}), 503, "unavailable")
    assert "STB_WRITE_FORMAT=1" in problem["detail"] and guest.fetch(match) == match
    site.new.shell(
        "from datetime import timedelta; from games.engine import decide; from games.services import commands, play;"
        f"decide.CLAIM_WAIT = timedelta(0); play.claim(commands.Sender('{bia.id}'), '{match['id']}')"
    )
    assert guest.fetch(match)["result"]["winners"] == [1]


def challenges_friends_and_notices_leave_the_release_working(site):
    host, taker, blocker, leaver = players = [site.new.api.guest() for _ in range(4)]
    site.new.shell(
        "from accounts.services.social.friends import ask\n"
        f"for one in {[player.id for player in players[1:]]}: ask(one, '{host.id}'), ask('{host.id}', one)"
    )
    matches = [challenge(host, player, visibility="private") for player in players[1:]]
    assert told(taker, "challenge") and told(taker, "friend_accepted")
    refused(taker.command(matches[0], "decline"), 503, "unavailable")
    block(blocker, host)
    ok(leaver.on(site.old).post("/me/delete"), 204)
    assert taker.on(site.old).do(matches[0], "join")["status"] == "playing"
    assert challenges(taker) == []
    taker.do(matches[0], "resign")
    records = ok(host.on(site.old).get("/me/export"))["matches"]
    assert sorted(record["match"]["status"] for record in records) == ["finished", "waiting", "waiting"]


def the_releases_offers_are_followed(site):
    host, guest, third = (site.old.api.guest() for _ in range(3))
    played = finished(host, guest, third, visibility="public")
    offer = guest.do(played, "rematch")
    for step, waits in ((None, True), ("join", False), ("leave", True)):
        if step:
            third.do(offer, step)
        assert challenges(third.on(site.new)) == [offer["id"]] * waits
        assert offer["id"] not in open_list(site.new.api)
    assert guest.do(offer, "leave")["status"] == "waiting"
    eventually(lambda: host.fetch(offer)["status"] == "cancelled")
    lobby = host.create(ME, OPEN)
    site.old.shell(
        "from accounts.models import Player; from accounts.services.social import conduct;"
        f"conduct.ban(Player.objects.get(id='{host.id}'), 'Spam', None)"
    )
    eventually(lambda: guest.fetch(lobby)["status"] == "cancelled")


def ended_matches_keep_their_order(site):
    """Some were ended by the release, which does not note when."""
    ana = site.ana.on(site.new)
    every, ended = (
        [match for page in ana.pages("/me/matches", limit=5, **query) for match in page]
        for query in ({}, {"order": "ended"})
    )
    assert ended == sorted((m for m in every if m["ended_at"]), key=lambda m: (m["ended_at"], m["id"]), reverse=True)
    assert {ok(ana.get(f"/matches/{match['id']}/record"))["format"] for match in every} == {1}


def without_the_setting_a_merge_goes_through(site):
    assert site.old.stop() == site.new.stop() == 0
    del site.new.env["STB_WRITE_FORMAT"]
    assert ok(site.ana.on(site.new.start()).post("/me/merge", {"token": site.guest.token})) == {"matches": 1}
    site.new.assert_verifies()
