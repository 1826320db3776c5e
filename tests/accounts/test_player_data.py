from datetime import timedelta

import pytest

from accounts import store
from accounts.models import Player
from accounts.player_data import values
from accounts.player_data.models import Value
from common import times
from games.services.account import deletion
from tests.support.client import invalid, ok, refused
from tests.support.jobs import finish


def put(player, key, value="", **fields):
    return player.request("PUT", f"/me/data/{key}", {"value": value} | fields)


def kept(player, **query):
    return {row["key"]: row["value"] for page in player.pages("/me/data", **query) for row in page}


@pytest.mark.parametrize(
    "value",
    ["", "  a \r\n", "\x00\ufeff", "e\u0301 🎲", '{"a": 1.0}', "null", "é" * 8192],
    ids=lambda text: ascii(text[:9]),
)
def test_a_value_comes_back_exactly_as_it_was_sent(ana, bia, value):
    row = ok(put(ana, "a.b_c-1", value))
    assert (row["key"], row["value"], row["version"]) == ("a.b_c-1", value, 1)
    assert ok(ana.get("/me/data/a.b_c-1")) == row and ok(ana.get("/me/data")) == {"results": [row], "next": None}
    assert ok(ana.get("/me/export"))["data"] == [row]
    refused(bia.get("/me/data/a.b_c-1"), 404, "not_found")


def test_a_write_with_a_version_needs_the_row_to_be_at_it(ana):
    assert refused(put(ana, "k", version=1), 409, "stale_version")["version"] == 0
    ok(put(ana, "k", "first", version=0))
    for wrong in (0, 2):
        assert refused(put(ana, "k", "lost", version=wrong), 409, "stale_version")["version"] == 1
    assert kept(ana) == {"k": "first"}
    assert [ok(put(ana, "k", **version))["version"] for version in ({"version": 1}, {}, {"version": None})] == [2, 3, 4]
    for _ in range(2):
        ok(ana.request("DELETE", "/me/data/k"), 204)
    assert kept(ana) == {}


@pytest.mark.parametrize(
    ("body", "field"),
    [
        *(({"value": wrong}, "value") for wrong in (None, 5, True, {"a": 1}, ["a"], "é" * 8192 + "a")),
        *(({"value": "", "version": wrong}, "version") for wrong in (-1, "1", 1.5, True)),
        ({}, "value"),
        ({"value": "", "key": "k"}, "key"),
    ],
)
def test_a_bad_body_names_its_field(ana, body, field):
    assert invalid(ana.request("PUT", "/me/data/k", body)) == {field} and kept(ana) == {}


@pytest.mark.parametrize("key", ["Skin", "a b", "é", "a/b", "a%00", "k" * 65, "server"])
def test_a_bad_key_is_named(ana, key):
    for response in (put(ana, key), ana.get(f"/me/data/{key}"), ana.request("DELETE", f"/me/data/{key}")):
        assert invalid(response) == {"key"}


def test_the_servers_keys_are_only_read_and_have_room_of_their_own(ana):
    for number in range(100):
        values.put(ana.id, f"server.{number}", "5")
        ok(put(ana, f"servers-{number}"))
    for response in (put(ana, "server.0"), put(ana, "server.new"), ana.request("DELETE", "/me/data/server.0")):
        refused(response, 403, "forbidden")
    assert invalid(put(ana, "one-more")) == {"key"} and ok(put(ana, "servers-0", "changed"))
    assert len(ok(ana.get("/me/data"))["results"]) == len(kept(ana, limit=7)) == 200 and kept(ana)["server.0"] == "5"


def test_only_a_change_is_told(ana, bia, clock):
    def told(act):
        began = clock.now()
        act()
        return [(player, what) for player, _, what in store.changes([ana.id, bia.id], began)]

    assert told(lambda: put(ana, "k")) == told(lambda: ana.request("DELETE", "/me/data/k")) == [(ana.id, "data")]
    assert told(lambda: put(ana, "k", version=3)) == told(lambda: ana.request("DELETE", "/me/data/k")) == []
    ok(put(bia, "k"))
    assert (ana.id, "data") in told(lambda: ok(ana.post("/me/merge", {"token": bia.token})))


def test_a_merge_loses_no_value(ana, bia):
    long = "k" * 64
    for key in (long, "a", "both", f"both.{bia.id}", *map(str, range(96))):
        ok(put(ana, key, "ana"))
    for key in (long, "a", f"a.{bia.id}", "both", "only"):
        ok(put(bia, key, f"bia's {key}"))
    values.put(ana.id, "server.coins", "1"), values.put(bia.id, "server.coins", "2")
    before = kept(ana)
    ok(ana.post("/me/merge", {"token": bia.token}))
    assert kept(ana) == before | {
        f"{long}.{bia.id}": f"bia's {long}",
        f"a.{bia.id}": f"bia's a.{bia.id}",
        f"a.{bia.id}.{bia.id}": "bia's a",
        f"both.{bia.id}.{bia.id}": "bia's both",
        "only": "bia's only",
        f"server.coins.{bia.id}": "2",
    }
    assert not values.of(bia.id).exists() and len(ok(ana.get("/me/export"))["data"]) == 107
    moved = f"{long}.{bia.id}"
    assert ok(put(ana, moved, "new", version=1)) == ok(ana.get(f"/me/data/{moved}"))
    ok(ana.request("DELETE", f"/me/data/{moved}"), 204)
    refused(ana.get(f"/me/data/{moved}"), 404, "not_found")


def test_only_a_merge_makes_a_long_key(ana, bia):
    assert invalid(put(ana, f"{'k' * 64}.{bia.id}")) == {"key"}


def test_deleting_an_account_deletes_its_data(ana, bia):
    ok(put(ana, "k")), ok(put(bia, "k"))
    ok(ana.post("/me/delete"), 204)
    assert [str(row.player_id) for row in Value.objects.all()] == [bia.id]


def test_a_guest_who_has_a_key_of_the_servers_does_not_expire(api, ana, bia, monkeypatch):
    late = api.guest()
    values.put(ana.id, "server.coins", "5"), ok(put(bia, "skin"))
    later = times.now() + timedelta(days=31)
    monkeypatch.setattr(times, "now", lambda: later)
    remove = deletion._remove_if_among

    def after_a_late_payment(*listed):
        values.put(late.id, "server.coins", "5")
        remove(*listed)

    monkeypatch.setattr(deletion, "_remove_if_among", after_a_late_payment)
    finish(deletion.remove_idle_guests)
    assert {str(player.id) for player in Player.objects.all()} == {ana.id, late.id} and Value.objects.count() == 2


def test_a_write_is_told_on_the_players_socket(server):
    ana = server.api.guest()
    with ana.socket("/ws/v1/me") as socket:
        socket.next()
        ok(put(ana, "skin", "oak"))
        assert socket.next("changed") == {"type": "changed", "what": "data"}
