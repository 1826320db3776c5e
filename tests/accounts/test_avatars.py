import json

import pytest

from games.api.records import verify_record
from tests.support.client import LOCAL, ME, befriend, invalid, ok, play_out


def avatars(match):
    return [seat["avatar"] for seat in match["seats"]]


def test_an_avatar_shows_wherever_its_player_does(ana, bia):
    assert ok(ana.get("/me"))["avatar"] is None
    assert ok(ana.patch("/me", {"avatar": "red_fox-2"}))["avatar"] == "red_fox-2"
    befriend(ana, bia)
    match = ana.against(bia)
    assert avatars(match) == avatars(bia.fetch(match)) == avatars(ana.move(match)) == ["red_fox-2", None]
    assert avatars(ana.create(ME, LOCAL, {"kind": "bot", "level": "easy"})) == ["red_fox-2", None, None]
    shown = [ok(bia.get(f"/players/{ana.id}")), ok(bia.get("/me/friends"))["results"][0]["player"]]
    assert [player["avatar"] for player in [*shown, *ok(bia.get("/me/home"))["players"]]] == ["red_fox-2"] * 3


def test_only_an_empty_avatar_removes_it(ana):
    ok(ana.patch("/me", {"avatar": "fox"}))
    assert ok(ana.patch("/me", {"avatar": None, "name": "Anna"}))["avatar"] == "fox"
    assert ok(ana.patch("/me", {"avatar": ""}))["avatar"] is None


@pytest.mark.parametrize("avatar", ["Fox", "a b", "../x", "fox\n", " ", "é", "x" * 33, 5, ["fox"]])
def test_an_avatar_is_a_plain_name(ana, avatar):
    assert invalid(ana.patch("/me", {"avatar": avatar})) == {"avatar"}


def test_a_record_with_an_avatar_verifies_and_erasure_takes_it_away(ana, bia):
    ok(ana.patch("/me", {"avatar": "fox"}))
    match = play_out(ana.against(bia), ana, bia)
    record = ok(bia.get(f"/matches/{match['id']}/record"))
    assert avatars(record["match"]) == ["fox", None] and verify_record(json.dumps(record).encode()).id == match["id"]
    ok(ana.post("/me/delete"), 204)
    assert avatars(bia.fetch(match)) == [None, None]
