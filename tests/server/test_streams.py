"""Presence, a player's own stream, slow readers, and the AsyncAPI document."""

import socket as sockets

import pytest

from tests.support.client import LOCAL, ME, OPEN, ok, play_out
from tests.support.schemas import assert_frames_fit
from tests.support.server import PROJECT


@pytest.fixture
def ana(server):
    return server.api.guest("Ana")


@pytest.fixture
def bia(server):
    return server.api.guest("Bia")


def test_presence_counts_seats_and_spectators(server, ana, bia):
    match = ana.create(ME, LOCAL, OPEN, OPEN, visibility="public")
    with ana.watch(match) as socket:
        assert [socket.read()["type"], socket.read()] == [
            "update",
            {"type": "presence", "online": [0, 1], "spectators": 0},
        ]
        with bia.watch(match), server.api.watch(match), ana.watch(match):
            socket.until_present([0, 1], 2)
            bia.do(match, "join")
            socket.until_present([0, 1, 2], 1)
        socket.until_present([0, 1], 0)


def test_leaving_a_private_match_closes_its_socket(ana, bia):
    match = ana.create(ME, OPEN, OPEN, visibility="private")
    ok(bia.post(f"/invites/{ana.code(match)}/join"))
    with bia.watch(match) as socket:
        socket.next()
        bia.do(match, "leave")
        assert socket.closing() == (4404, "not_found")


def test_my_stream_opens_with_unfinished_matches_and_follows_each_change(ana, bia):
    over, waiting, playing = ana.do(ana.create(), "resign"), ana.create(ME, OPEN), bia.against(ana)
    with ana.socket("/ws/v1/me/") as socket:
        assert socket.next() == {"type": "matches", "matches": [playing, waiting]}
        for change in (
            lambda: bia.move(playing),
            lambda: ana.do(waiting, "leave"),
            lambda: ana.create(),
            lambda: bia.do(playing, "resign"),
            lambda: bia.do(playing, "rematch") and ana.fetch(playing),
        ):
            match = change()
            assert socket.next("match") == {"type": "match", "match": match}
        assert over["id"] not in str(socket.frames)


def test_my_stream_says_that_i_left_a_private_match_and_no_more(ana, bia):
    match = ana.create(ME, OPEN, OPEN, visibility="private")
    ok(bia.post(f"/invites/{ana.code(match)}/join"))
    with bia.socket("/ws/v1/me") as socket:
        socket.next()
        left = bia.do(match, "leave")
        ana.do(match, "start")
        assert socket.next()["match"] == left
        assert bia.create() == socket.next()["match"]


def test_my_stream_makes_up_for_lost_broadcasts(server, ana):
    with ana.socket("/ws/v1/me") as socket:
        socket.next()
        server.shell(
            "from games.services import commands; from games.services.play import moves;"
            "from games.services.lobby import seating;"
            f"me = commands.Sender('{ana.id}'); moves.resign(me, seating.create(me).match.id)"
        )
        while socket.next()["match"]["status"] != "finished":
            pass
        assert [socket.frames[-1]["match"]] == ok(ana.get("/me/matches"))["results"]


def test_my_stream_needs_a_token(server):
    with server.api.socket("/ws/v1/me") as socket:
        assert socket.closing() == (4401, "unauthenticated")


def test_a_reader_who_stalls_is_closed_delays_nobody_and_can_resume(server, ana):
    match = ana.create(*[LOCAL] * 64, rules={"wins_needed": 5, "tiles": 12})
    narrow = sockets.socket()
    narrow.setsockopt(sockets.SOL_SOCKET, sockets.SO_RCVBUF, 4096)
    narrow.connect(("127.0.0.1", server.port))
    with server.api.watch(match, after=0, sock=narrow, max_queue=1) as slow, server.api.watch(match, after=0) as quick:
        for _ in range(250):
            match = ana.move(match)
        assert quick.until(match["version"]) == ana.log(match)
        assert slow.closing() == (4408, "too_slow")
    with server.api.watch(match, after=slow.events[-1]["seq"]) as resumed:
        assert slow.events + resumed.next()["events"] == ana.log(match)


@pytest.mark.slow
def test_real_frames_fit_the_asyncapi_document(server, ana, bia):
    document = ok(server.api.get("/asyncapi.json"))
    match = ana.create(ME, {"kind": "bot"}, LOCAL, OPEN, visibility="public")
    sent = [{"type": "roll", "id": "1", "nonce": "ab"}, {"type": "shut", "tiles": []}, {"type": "resign", "seat": 2}]
    with ana.watch(match, after=0) as watching, ana.socket("/ws/v1/me") as mine:
        watching.next("presence"), mine.next()
        bia.do(match, "join")
        ok(bia.command(match, "react", reaction="hello"), 204)
        for frame in sent:
            watching.send(**frame)
            watching.next("ack", "error")
        ana.do(play_out(ana.fetch(match), ana, bia), "rematch")
        # The match's end is no notice if Ana's own move brought it.
        ok(bia.request("PUT", f"/me/friends/{ana.id}"))
        watching.next("heartbeat"), mine.next("heartbeat")
        ok(ana.post("/auth/logout"), 204)
        watching.closing(), mine.closing()
    assert_frames_fit(document, "watchMatch", watching.frames)
    assert_frames_fit(document, "followMyMatches", mine.frames)
    assert_frames_fit(document, "playMatch", sent)
    assert {"type": "heartbeat", "version": watching.match["version"]} in watching.frames


def test_watchers_are_told_when_the_log_is_set_back(own_server):
    ana = own_server.start().api.guest()
    match = ana.move(ana.create())
    with ana.watch(match) as socket:
        socket.next()
        own_server.shell(
            f"import sys; sys.path.append('{PROJECT}'); from tests.support.database import *; drop_triggers();"
            "Event.objects.filter(seq=3).delete(); from django.core.management import *; call_command('rebuild')"
        )
        assert socket.closing() == (4503, "unavailable")
    with ana.watch(match, after=3) as socket:
        assert socket.next()["match"]["version"] == 2
        assert socket.until(ana.do(match, "roll")["version"]) == ana.log(match)[2:]


def test_my_stream_brings_each_new_notice_once_in_my_language(server, ana, bia):
    caio = server.api.guest("Caio")
    ok(bia.request("PUT", f"/me/friends/{ana.id}"))
    ok(ana.patch("/me", {"language": "pt-BR"}))
    with ana.socket("/ws/v1/me") as phone, ana.socket("/ws/v1/me", headers={"Accept-Language": "en"}) as tablet:
        phone.next(), tablet.next()
        ok(caio.request("PUT", f"/me/friends/{ana.id}"))
        assert phone.next() == {"type": "notice", "notice": ok(ana.get("/me/inbox"))["results"][0]}
        assert tablet.next()["notice"]["title"] == "Caio wants to be your friend"
        # Another process has no way to tell this one, so the database makes up for it, even if it commits late.
        server.shell(
            "from common import times; from datetime import timedelta; then = times.now() - timedelta(seconds=5);"
            "times.now = lambda: then;"
            f"from accounts.services.social import friends; friends.ask({server.api.guest('Dora').id!r}, {ana.id!r})"
        )
        assert phone.next()["notice"]["title"] == "Dora quer fazer amizade com você"


def test_my_stream_says_what_has_changed_on_any_device_or_server(server, ana, bia):
    def changed(socket, count):
        return sorted(socket.next("changed")["what"] for _ in range(count))

    ok(ana.patch("/me", {"name": "Before the socket"}))
    with ana.socket("/ws/v1/me") as socket:
        socket.next()
        ok(bia.request("PUT", f"/me/friends/{ana.id}"))
        assert changed(socket, 2) == ["friends", "inbox"]
        ok(ana.post("/me/inbox/read"), 204)
        assert changed(socket, 1) == ["inbox"]
        match = bia.create(ME, OPEN | {"for": ana.id})
        assert changed(socket, 2) == ["challenges", "inbox"]
        # Only a poll finds what another process did. It must not find the rest again.
        server.shell(
            "from games.services import commands; from games.services.lobby import seating;"
            f"seating.leave(commands.Sender({bia.id!r}), {match['id']!r})"
        )
        assert changed(socket, 2) == ["challenges", "inbox"]
        ok(ana.request("PUT", f"/me/friends/{bia.id}"))
        assert changed(socket, 2) == ["friends", "inbox"]
        bia.create(visibility="public")
        assert changed(socket, 1) == ["friends"]
        ok(ana.patch("/me", {"name": "Aninha"}))
        assert changed(socket, 1) == ["me"]
