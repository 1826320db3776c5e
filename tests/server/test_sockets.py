import itertools
import json
import random

import pytest

from games.engine.rules import BOX_RULES, VARIANTS
from tests.support.client import LOCAL, ME, OPEN, Client, next_move, ok, play_out


@pytest.fixture
def ana(server):
    return server.api.guest("Ana")


def test_the_first_frame_is_the_match_and_each_change_follows(server, ana):
    match = ana.create()
    with server.api.watch(match) as socket:
        assert (socket.read()["match"], socket.events) == (match, [])
        answer = ok(ana.command(match, "roll"))
        assert socket.next() == {"type": "update"} | answer


def test_resuming_delivers_what_was_missed_once_and_in_order(server, ana):
    match = ana.create()
    later = ana.move(ana.move(match))
    with server.api.watch(match, after=match["version"]) as socket:
        assert socket.read()["events"] == ana.log(match)[2:]
        assert socket.until(play_out(later, ana)["version"]) == ana.log(match)[2:]


def test_under_every_variant_a_socket_sees_exactly_the_log(ana):
    chance = random.Random(2)
    for values in itertools.product(*(VARIANTS[name] for name in BOX_RULES)):
        rules = dict(zip(BOX_RULES, values, strict=True), wins_needed=chance.choice([1, 1, 1, 2]))
        match = ana.create(ME, LOCAL, rules=rules)
        with ana.watch(match, after=0) as socket:
            while turn := socket.next("update")["match"]["turn"]:
                if turn["options"]:
                    socket.send(type="shut", tiles=chance.choice(turn["options"]))
                else:
                    socket.send(type="roll", dice=chance.choice(turn["dice_allowed"]))
            assert (socket.events, socket.match) == (ana.log(match), ana.fetch(match))


def test_an_ack_follows_its_update_and_a_key_is_shared_with_rest(ana):
    match = ana.create()
    with ana.watch(match) as socket:
        socket.next()
        socket.send(type="roll", id=" one ", idempotency_key="k")
        update = socket.next()
        assert socket.next() == {"type": "ack", "id": " one ", "version": 3}
        socket.send(type="roll", id="two", idempotency_key="k")
        assert socket.next() == {"type": "ack", "id": "two", "version": 3}
    assert ok(ana.command(match, "roll", key="k"))["events"] == update["events"]


@pytest.mark.parametrize(
    ("frame", "id", "code"),
    [
        ("{", None, "malformed"),
        ("", None, "malformed"),
        (b"\x00\x01", None, "malformed"),
        ("[" * 5000, None, "malformed"),
        ('{"type": "roll", "id": "\\ud800"}', None, "malformed"),
        ('{"type": "shut", "id": "a", "tiles": [NaN]}', None, "malformed"),
        ('{"type": "shut", "id": "a", "tiles": [18446744073709551616]}', "a", "invalid"),
        ('\ufeff{"id": "a"}', "a", "invalid"),
        ("[]", None, "invalid"),
        ('{"id": "a"}', "a", "invalid"),
        ('{"type": ["roll"], "id": "a"}', "a", "invalid"),
        ('{"type": "roll", "id": 7}', None, "invalid"),
        ('{"type": "roll", "id": "a", "dise": 1}', "a", "invalid"),
        ('{"type": "roll", "id": "a", "idempotency_key": 1}', "a", "invalid"),
        ('{"type": "shut", "id": "a", "tiles": [1]}', "a", "must_roll"),
    ],
    ids=lambda value: repr(value)[:30],
)
def test_a_bad_frame_gets_an_error_and_the_socket_stays_open(ana, frame, id, code):
    with ana.watch(ana.create()) as socket:
        socket.next()
        socket.connection.send(frame)
        error = socket.next()
        assert (error["type"], error["id"], error["error"]["code"]) == ("error", id, code)
        socket.send(type="roll")
        assert socket.next()["match"]["version"] == 3


def test_an_oversized_frame_closes_with_the_reason(ana):
    with ana.watch(ana.create()) as socket:
        socket.next()
        socket.connection.send(json.dumps({"type": "roll", "id": "x" * 70000}))
        assert socket.closing() == (4413, "too_large")


def test_spectators_cannot_play(server, ana):
    match = ana.move(ana.create())
    for spectator, code in [(server.api, "unauthenticated"), (server.api.guest(), "not_seated")]:
        with spectator.watch(match) as socket:
            for name, body in [("roll", {}), next_move(match)]:
                socket.send(type=name, id="x", **body)
                assert socket.next("error")["error"]["code"] == code
    assert ana.fetch(match) == match


def test_a_refusal_says_why_before_it_closes(server, ana):
    private = ana.create(ME, OPEN, visibility="private")
    for socket, closing in [
        (server.api.socket("/ws/v1/nowhere"), (4404, "not_found")),
        (server.api.watch({"id": "7"}), (4404, "not_found")),
        (server.api.guest().watch(private), (4404, "not_found")),
        (server.api.socket(f"/ws/v1/matches/{private['id']}?token={ana.token}"), (4404, "not_found")),
        (Client(server.http, "wrong").watch(private), (4401, "unauthenticated")),
        (ana.watch(private, after="-1"), (4400, "invalid")),
    ]:
        with socket:
            assert (socket.closing(), len(socket.frames)) == (closing, 1)


@pytest.mark.parametrize("origin", [None, "null", "capacitor://localhost", "odd", "https://elsewhere.example"])
def test_a_browser_sends_its_token_as_a_subprotocol_from_any_origin(server, ana, origin):
    match = ana.create(visibility="private")
    with server.api.socket(
        f"/ws/v1/matches/{match['id']}/", subprotocols=["bearer", ana.token], origin=origin
    ) as socket:
        assert (socket.connection.subprotocol, socket.next()["match"]) == ("bearer", match)


def test_signing_out_closes_the_socket_and_the_token_is_refused(ana):
    match = ana.create()
    with ana.watch(match) as socket:
        socket.next()
        ok(ana.post("/auth/logout"), 204)
        assert socket.closing() == (4401, "unauthenticated")
    with ana.watch(match) as socket:
        assert socket.closing() == (4401, "unauthenticated")


def test_a_move_that_was_never_broadcast_still_arrives(server, ana):
    match = ana.create()
    with ana.watch(match, after=0) as socket:
        socket.next()
        server.shell(
            "from games.services import commands; from games.services.play import moves;"
            f"moves.roll(commands.Sender('{ana.id}'), '{match['id']}')"
        )
        assert socket.until(3) == ana.log(match)


def test_a_frame_means_the_same_however_it_is_sized_split_or_joined(ana):
    def text(id):
        return json.dumps({"type": "shut", "tiles": [1], "id": id}, ensure_ascii=False)

    ids = ["", "é", *("x" * size for size in (83, 84, 85, 86, 87, 5000, 65000))]
    with ana.watch(ana.create()) as socket:
        for id in ids:
            socket.connection.send(text(id))
            assert socket.next("error")["id"] == id
            socket.connection.send([text(id)[:9], text(id)[9:]])
            assert socket.next("error")["id"] == id
        for id in ids:
            socket.connection.send(text(id))
        assert [socket.next("error")["id"] for _ in ids] == ids
