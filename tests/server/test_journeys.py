"""A player's life on a real server, with real mail, an OpenID issuer and a webhook receiver."""

import json
import socket as sockets
from types import SimpleNamespace
from unittest.mock import ANY

import pytest

from tests.support.client import LOCAL, ME, OPEN, PASSWORD, ok, play_out, refused, types
from tests.support.neighbours import Issuer, Mailbox, Receiver
from tests.support.programs import eventually
from tests.support.server import Server


@pytest.fixture(scope="module")
def world(tmp_path_factory):
    with Mailbox() as mailbox, Issuer() as issuer:
        env = {"EMAIL_URL": mailbox.url, "STB_OIDC_PROVIDERS": json.dumps(issuer.providers)}
        with Server(tmp_path_factory.mktemp("world"), **env) as server:
            yield SimpleNamespace(server=server.start(), api=server.api, mailbox=mailbox, issuer=issuer)


def test_a_guest_becomes_a_member_and_moves_to_a_new_phone(world):
    guest = world.api.guest("Ana")
    match = play_out(guest.create(), guest)
    guest.register("ana", email="ana@example.org")
    link = world.mailbox.link("ana@example.org")
    assert link.startswith(f"http://localhost:{world.server.port}/")
    assert world.server.http.get(link).status_code == 200 and not ok(guest.get("/me"))["email_confirmed"]
    assert "is confirmed" in world.server.submit(link).text
    assert world.server.http.get(link).status_code == 400
    ok(guest.post("/auth/oidc", {"provider": "test", "id_token": world.issuer.token("ana"), "password": PASSWORD}))

    phone = world.api.session(world.api.post("/auth/oidc", {"provider": "test", "id_token": world.issuer.token("ana")}))
    assert ok(phone.get("/me/matches"))["results"] == [phone.fetch(match)]
    with guest.socket("/ws/v1/me") as socket:
        socket.next()
        ok(phone.request("DELETE", f"/me/devices/{ok(phone.get('/me/devices'))['results'][1]['id']}"), 204)
        assert socket.closing() == (4401, "unauthenticated")


def test_a_forgotten_password(world):
    bia = world.api.register("bia", email="bia@example.org")
    ok(world.api.post("/auth/email/confirm", {"token": world.mailbox.token("bia@example.org")}), 204)
    ok(world.api.post("/auth/password-reset", {"email": "bia@example.org"}), 202)
    link = world.mailbox.link("bia@example.org")
    with bia.socket("/ws/v1/me") as socket:
        socket.next()
        assert "too short" in world.server.submit(link, password="x7").text
        assert "password is set" in world.server.submit(link, password="quite another phrase").text
        assert socket.closing() == (4401, "unauthenticated")
    assert world.api.log_in("bia@example.org", "quite another phrase").id == bia.id
    assert link.partition("=")[2] not in world.server.log


def test_deleting_from_the_web_page_in_the_middle_of_a_live_match(world):
    caio, duda = world.api.register("caio"), world.api.guest()
    match, form = caio.move(caio.against(duda)), {"login": "caio", "password": PASSWORD}
    assert world.server.submit("/account/delete", **form, export="").json()["matches"][0]["match"] == match
    for wrong in ({}, {"sure": "on", "password": "wrong"}):
        assert world.server.submit("/account/delete", **form | wrong, delete="").status_code == 400
    with caio.watch(match) as his, duda.watch(match) as hers:
        his.next(), hers.next()
        assert "is deleted" in world.server.submit("/account/delete", **form, sure="on", delete="").text
        assert his.closing() == (4401, "unauthenticated")
        assert types(hers.next()["events"]) == ["seat_resigned", "match_finished"]
    assert duda.fetch(match)["seats"][0]["name"] == "Deleted player"
    world.server.assert_verifies()


def test_a_ban_from_another_process_closes_the_socket(world):
    edu = world.api.guest()
    with edu.socket("/ws/v1/me") as socket:
        socket.next()
        world.server.shell(
            f"from accounts.services.social.sanctions import *; ban(Player.objects.get(id='{edu.id}'), 'Rude', None)"
        )
        assert socket.closing() == (4403, "banned")
    refused(edu.post("/matches"), 403, "banned")


def test_without_a_mail_server_the_link_is_in_the_log(server):
    server.api.register(email="log@example.org")
    assert eventually(lambda: "/account/confirm?token=" in server.log)


def test_a_mail_server_that_never_answers_holds_up_no_request(tmp_path):
    with (
        sockets.create_server(("127.0.0.1", 0)) as silent,
        Server(tmp_path, EMAIL_URL=f"smtp://127.0.0.1:{silent.getsockname()[1]}") as server,
    ):
        server.start().api.register(email="ana@example.org")
        silent.settimeout(30)
        with silent.accept()[0]:
            server.api.register(email="ana@example.org")
            ok(server.api.post("/auth/password-reset", {"email": "ana@example.org"}), 202)
            assert "failed" not in server.log


def test_a_server_stops_without_waiting_for_the_mail_server_and_keeps_the_mail(tmp_path):
    with Mailbox() as mailbox, Server(tmp_path, EMAIL_URL=mailbox.url) as server:
        mailbox.stalling = "DATA"
        server.start().api.register(email="ana@example.org")
        mailbox.take("ana@example.org")
        assert server.stop() == 0
        assert server.shell("print(OutgoingEmail.objects.get().attempts)") == "0"


@pytest.mark.slow
def test_notifications_are_signed_retried_and_survive_a_restart(tmp_path):
    with Receiver() as receiver, Server(tmp_path, **Receiver.settings(receiver.url)) as server:
        ana, bia = server.start().api.guest(), server.api.guest()
        ok(ana.patch("/me", {"language": "pt-BR"}))
        ok(ana.patch(f"/me/devices/{ok(ana.get('/me/devices'))['results'][0]['id']}", {"push_token": "apns:1"}))
        play_out(ana.create(ME, LOCAL, {"kind": "bot"}), ana)
        match = bia.do(ana.create(ME, OPEN, rules={"tiles": 12, "wins_needed": 2}, visibility="public"), "join")
        to_ana = {"match": match["id"], "player": ana.id, "language": "pt-BR", "push_tokens": ["apns:1"]}
        to_ana |= {"from": bia.id, "at": match["updated_at"], "title": ANY, "text": ANY}
        assert receiver.take(2) == [{"type": "match_started"} | to_ana, {"type": "your_turn"} | to_ana]

        receiver.down = True
        for _ in range(2 * 12 + 1):
            if match["turn"]["seat"] == 0:
                match = ana.move(match)
        eventually(lambda: server.log.count("failed (503)") >= 2)
        assert server.stop() == 0
        receiver.down = False
        server.start()
        assert [(body["type"], body["player"]) for body in receiver.take(1)] == [("your_turn", bia.id)]
        assert len(set(receiver.attempts[2:])) == 1

        again = bia.do(bia.do(match, "resign"), "rematch")
        assert receiver.take(1) == [{"type": "rematch_created"} | to_ana | {"match": again["id"], "at": ANY}]
