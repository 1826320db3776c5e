"""Two servers share the work, with no sticky routing."""

import zlib
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import psycopg
import pytest

from tests.support.client import LOCAL, ME, OPEN, ok, play_out, types
from tests.support.threads import at_once

pytestmark = pytest.mark.services


def test_twelve_players_asking_at_once_make_six_matches(cluster):
    players = [cluster.servers[n % 2].api.guest() for n in range(12)]
    answers = at_once(partial(player.post, "/quick-match") for player in players)
    seated = Counter(ok(answer)["match"]["id"] for answer in answers)
    assert list(seated.values()) == [2] * 6
    assert {cluster.a.api.fetch({"id": match})["status"] for match in seated} == {"playing"}


def test_one_player_asking_from_two_devices_holds_one_seat(cluster):
    ana = cluster.a.api.guest()
    answers = at_once(partial(ana.on(server).post, "/quick-match", {"players": 4}) for server in cluster.servers * 3)
    (match,) = ok(ana.get("/me/matches"))["results"]
    assert {ok(answer)["match"]["id"] for answer in answers} == {match["id"]}
    assert [seat["player"] for seat in match["seats"]].count(ana.id) == 1


def test_two_rematch_calls_at_once_make_one(cluster):
    ana, bia = cluster.a.api.guest(), cluster.b.api.guest()
    match = ana.against(bia)
    for played in range(1, 6):
        ana.do(match, "resign")
        first, second = at_once(partial(player.do, match, "rematch") for player in (ana, bia))
        assert first["id"] == second["id"] == ana.fetch(match)["rematch"]
        match = ana.fetch(first)
        assert match["status"] == "playing"
        assert len(ok(bia.get("/me/matches"))["results"]) == played + 1


def test_each_move_is_one_update_on_the_other_server(cluster):
    ana = cluster.a.api.guest()
    match = ana.create(ME, *[LOCAL] * 5)
    with cluster.b.api.watch(match) as socket:
        socket.next("presence")
        while match["turn"]:
            match = ana.move(match)
            assert socket.next()["match"] == match


def test_my_stream_follows_what_happens_on_the_other_server(cluster):
    ana, bia = cluster.a.api.guest(), cluster.a.api.guest()
    with ana.on(cluster.b).socket("/ws/v1/me") as socket:
        assert socket.next()["matches"] == []
        match = ana.create(ME, OPEN, visibility="public")
        assert socket.next()["match"] == match
        match = play_out(bia.do(match, "join"), ana, bia)
        while socket.next("match")["match"] != match:
            pass


def test_both_clocks_run_and_each_timeout_is_stored_once(cluster):
    ana = cluster.a.api.guest()
    for match in [ana.create(ME, LOCAL, clock_seconds=2) for _ in range(8)]:
        with cluster.b.api.watch(match, after=2) as socket:
            assert types(socket.until(5)) == ["turn_ended", "turn_ended", "match_cancelled"]
    cluster.a.assert_verifies()


def test_signing_out_closes_the_socket_on_the_other_server(cluster):
    ana = cluster.a.api.guest()
    with ana.on(cluster.b).socket("/ws/v1/me") as socket:
        socket.next()
        ok(ana.post("/auth/logout"), 204)
        assert socket.closing() == (4401, "unauthenticated")


def test_a_lock_that_is_never_let_go_gives_503_and_holds_up_no_move(cluster):
    ana, askers = cluster.a.api.guest(), [cluster.a.api.guest() for _ in range(6)]
    with psycopg.connect(cluster.postgres.url) as frozen, ThreadPoolExecutor(6) as pool:
        frozen.execute("SELECT pg_advisory_xact_lock(%s)", [zlib.crc32(b"shutthebox:quick-match")])
        asking = [pool.submit(asker.post, "/quick-match") for asker in askers]
        assert play_out(ana.create(), ana)["status"] == "finished"
        assert {answer.result(60).status_code for answer in asking} == {503}


def test_a_reaction_reaches_the_other_server(cluster):
    ana, bia = cluster.a.api.guest(), cluster.b.api.guest()
    with bia.watch(match := ana.against(bia)) as socket:
        socket.next("update")
        ok(ana.command(match, "react", reaction="hello"), 204)
        assert socket.next("reaction") == {"type": "reaction", "seat": 0, "reaction": "hello"}
