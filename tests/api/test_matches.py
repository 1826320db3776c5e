import re

import pytest

from tests.support.client import LOCAL, ME, OPEN, PASSWORD, invalid, ok, play_out, refused, types
from tests.support.database import dump

NOWHERE = {"id": "00000000-0000-7000-8000-000000000000"}


def test_an_empty_body_starts_a_solo_match(ana):
    answer = ok(ana.post("/matches"), 201)
    match = answer["match"]
    assert types(answer["events"]) == ["match_created", "match_started"]
    assert re.fullmatch(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z", answer["now"])
    assert match == {
        "id": match["id"],
        "version": 2,
        "status": "playing",
        "visibility": "unlisted",
        "quick": False,
        "rated": False,
        "clock_seconds": None,
        "rules": {"tiles": 9, "one_die": "high_shut", "scoring": "sum", "max_tiles": 4, "wins_needed": 1},
        "host": ana.id,
        "created_at": answer["events"][0]["at"],
        "updated_at": answer["events"][1]["at"],
        "started_at": answer["events"][1]["at"],
        "ended_at": None,
        "round": 1,
        "seats": [
            {"seat": 0, "kind": "player", "player": ana.id, "name": "Ana", "level": None}
            | {"open": [1, 2, 3, 4, 5, 6, 7, 8, 9], "score": None, "wins": 0, "resigned": False}
            | {"username": None, "avatar": None, "held_for": None, "deleted": False}
        ],
        "turn": {"seat": 0, "action": "roll", "dice": [], "options": [], "dice_allowed": [2], "deadline": None},
        "result": None,
        "rematch": None,
        "rematch_of": None,
        "contest": None,
        "fairness": {"commitment": answer["events"][0]["data"]["commitment"], "secret": None},
    }


def test_a_seat_has_its_players_username_until_they_are_erased(api, bia):
    ana = api.register("Ana_1")
    match = ana.create(ME, LOCAL, {"kind": "bot"}, OPEN)
    joined = ok(bia.post(f"/invites/{ana.code(match)}/join"))["match"]
    for shown in (match, joined, ana.move(joined), bia.fetch(match)):
        assert [seat["username"] for seat in shown["seats"]] == ["Ana_1", None, None, None]
    ok(ana.post("/me/delete", {"password": PASSWORD}), 204)
    assert "Ana_1" not in str(bia.fetch(match))


def test_a_roll_and_a_shut(ana, loaded_dice):
    match = ana.create()
    loaded_dice((1, 3))
    turn = ana.do(match, "roll")["turn"]
    assert (turn["action"], turn["dice"], turn["options"], turn["dice_allowed"]) == ("shut", [1, 3], [[4], [3, 1]], [])
    answer = ok(ana.command(match, "shut", tiles=[1, 3], version=3))
    assert [event["data"] for event in answer["events"]] == [{"seat": 0, "tiles": [3, 1]}]
    assert answer["match"]["seats"][0]["open"] == [2, 4, 5, 6, 7, 8, 9]


def test_the_host_moves_for_local_seats_whose_names_stay_out_of_the_log(ana):
    match = play_out(ana.create(LOCAL, {"kind": "local"}), ana)
    assert (match["status"], [seat["name"] for seat in match["seats"]]) == ("finished", ["Caio", "Player 2"])
    assert "Caio" not in str(dump("games_event"))


def test_sixty_four_seats_with_the_largest_scores(ana, loaded_dice):
    loaded_dice((1, 1), (1, 1))
    match = play_out(ana.create(*[LOCAL] * 64, rules={"tiles": 12, "scoring": "digits", "max_tiles": 2}), ana)
    assert match["status"] == "finished"
    assert max(seat["score"] or 0 for seat in match["seats"]) > 2**32


@pytest.mark.parametrize(
    ("body", "field"),
    [
        ({"seats": []}, "seats"),
        ({"seats": [LOCAL] * 65}, "seats"),
        ({"seats": [ME, ME]}, "seats"),
        ({"seats": [{"kind": "bot"}]}, "seats"),
        ({"seats": [ME, *[{"kind": "bot"}] * 4]}, "seats"),
        ({"seats": [ME, {"kind": "bot", "level": "god"}]}, "seats.1.level"),
        ({"seats": [{"kind": "me", "level": "easy"}]}, "seats.0.level"),
        ({"seats": "me"}, "seats"),
        ({"seats": ["me"]}, "seats"),
        ({"seats": [ME, {"kind": "ghost"}]}, "seats.1.kind"),
        ({"seats": [{"kind": "me", "name": "Ana"}]}, "seats.0.name"),
        ({"seats": [{"kind": "me", "colour": "red"}]}, "seats.0.colour"),
        ({"rules": {"tiles": 11}}, "rules.tiles"),
        ({"rules": {"tiles": "9"}}, "rules.tiles"),
        ({"rules": {"wins_needed": True}}, "rules.wins_needed"),
        ({"rules": {"tile": 9}}, "rules.tile"),
        ({"rules": {"5": 1}}, "rules.5"),
        ({"rules": []}, "rules"),
        ({"clock_seconds": 1}, "clock_seconds"),
        ({"clock_seconds": -1}, "clock_seconds"),
        ({"clock_seconds": False}, "clock_seconds"),
        ({"clock_seconds": 2.5}, "clock_seconds"),
        ({"visibilty": "public"}, "visibilty"),
    ],
)
def test_a_bad_match_names_its_field(ana, body, field):
    assert invalid(ana.post("/matches", body)) == {field}


def test_only_a_public_match_with_an_open_seat_has_a_clock_by_default(ana):
    assert ana.create(ME, OPEN, visibility="public")["clock_seconds"] == 60
    assert ana.create(ME, OPEN, visibility="public", clock_seconds=None)["clock_seconds"] is None
    assert ana.create(ME, OPEN)["clock_seconds"] is ana.create(visibility="public")["clock_seconds"] is None


def test_a_clock_of_zero_is_none(ana, bia):
    match = bia.do(ana.create(ME, OPEN, visibility="public", clock_seconds=0), "join")
    assert match["clock_seconds"] is match["turn"]["deadline"] is ana.log(match)[0]["data"]["clock_seconds"] is None


def test_joining_a_public_match(api, ana, bia):
    match, caio = ana.create(OPEN, ME, OPEN, visibility="public"), api.guest()
    assert bia.do(match, "join")["seats"][0]["player"] == bia.id
    assert ok(bia.command(match, "join"))["events"] == []
    assert types(ok(caio.command(match, "join"))["events"]) == ["seat_taken", "match_started"]
    assert refused(api.guest().command(match, "join"), 409, "already_started")["version"] == 4
    assert play_out(ana.fetch(match), ana, bia, caio)["status"] == "finished"


@pytest.mark.parametrize("visibility", ["unlisted", "private"])
def test_joining_by_invite(api, ana, bia, visibility):
    match = ana.create(ME, OPEN, visibility=visibility)
    invite = ok(ana.get(f"/matches/{match['id']}/invite"))
    typed = f" {invite['code'][:5].lower()} –{invite['code'][5:]}-"
    assert invite["url"] == f"http://localhost:8000/invites/{invite['code']}"
    assert invite["code"] not in str(ana.log(match))
    assert ok(api.get(f"/invites/{typed}")) == match
    assert ok(bia.post(f"/invites/{typed}/join"))["match"]["status"] == "playing"
    refused(api.get(f"/invites/{typed}"), 404, "not_found")
    refused(api.guest().post(f"/invites/{typed}/join"), 409, "already_started")
    refused(ana.get(f"/matches/{match['id']}/invite"), 409, "already_started")


def test_an_unlisted_match_is_watched_but_not_joined_by_id(api, ana, bia):
    match = ana.create(ME, OPEN)
    assert api.fetch(match) == match
    refused(bia.command(match, "join"), 403, "not_invited")
    refused(bia.get(f"/matches/{match['id']}/invite"), 403, "not_seated")


def test_a_private_match_is_not_found_by_any_route(api, ana, bia):
    match = ana.create(ME, OPEN, visibility="private")
    missing = refused(bia.get(f"/matches/{NOWHERE['id']}"), 404, "not_found")
    for route in ("", "?at=1", "/events", "/record", "/invite"):
        assert refused(bia.get(f"/matches/{match['id']}{route}"), 404, "not_found") == missing
    for name, body in [("join", {}), ("roll", {}), ("shut", {"tiles": [1]})]:
        assert refused(bia.command(match, name, **body), 404, "not_found") == missing
    assert ok(api.get("/matches"))["results"] == ok(bia.get("/me/matches"))["results"] == []


def test_refusals_come_in_order_and_change_nothing(api, ana, bia, loaded_dice):
    waiting, over, match = ana.create(ME, OPEN), play_out(ana.create(), ana), ana.against(bia)
    outsider = api.guest()
    loaded_dice((4, 4))
    rolled = ana.do(ana.create(), "roll", key="used")
    before = dump()
    refused(api.command(NOWHERE, "roll", dice=3), 401, "unauthenticated")
    refused(ana.command(NOWHERE, "roll", key="used", dice=3), 400, "invalid")
    refused(ana.command(NOWHERE, "roll", key="used"), 422, "idempotency_key_reused")
    refused(api.command({"id": "7"}, "roll"), 401, "unauthenticated")
    refused(ana.command({"id": "7"}, "roll", dice=3), 400, "invalid")
    refused(ana.request("PUT", f"/me/blocks/{bia.id}", {"typo": 1}), 400, "invalid")
    refused(outsider.command(NOWHERE, "roll"), 404, "not_found")
    refused(outsider.command(over, "roll", version=1), 403, "not_seated")
    assert refused(ana.command(over, "roll", version=1), 409, "stale_version")["version"] == over["version"]
    refused(ana.command(over, "roll"), 409, "match_over")
    refused(ana.command(waiting, "roll"), 409, "not_started")
    refused(bia.command(match, "shut", tiles=[99]), 409, "not_your_turn")
    refused(ana.command(match, "shut", tiles=[99]), 409, "must_roll")
    refused(ana.command(rolled, "roll", dice=1), 409, "must_shut")
    refused(ana.command(match, "roll", dice=1), 422, "one_die_not_allowed")
    for tiles in ([5, 4], [4, 4], [], [10, -2], [2**62]):
        refused(ana.command(rolled, "shut", key="new", tiles=tiles), 422, "illegal_shut")
    assert dump() == before


@pytest.mark.parametrize(
    ("name", "body"),
    [
        ("roll", {"dice": True}),
        ("roll", {"dice": "2"}),
        ("roll", {"nonce": "ABC"}),
        ("roll", {"nonce": "abc\n"}),
        ("roll", {"nonce": 12}),
        ("roll", {"nonce": "a" * 65}),
        ("roll", {"version": -1}),
        ("shut", {"tiles": [True]}),
        ("shut", {"tiles": "12"}),
        ("shut", {"tiles": {"1": 1}}),
        ("shut", {"tiles": [[1]]}),
        ("join", {"seat": 1}),
    ],
)
def test_a_bad_command_names_its_field(ana, name, body):
    assert invalid(ana.command(ana.create(), name, **body)) == set(body)
