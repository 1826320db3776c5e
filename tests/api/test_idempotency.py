import secrets
from functools import partial

from games.api.bodies import NewMatch
from games.services import integrity
from games.store import receipts
from tests.support.client import ME, OPEN, invalid, ok, play_out, refused, types
from tests.support.database import dump
from tests.support.jobs import finish
from tests.support.memory import forget_matches


def test_a_repeated_roll_gets_the_same_dice_and_the_match_as_it_is_now(ana):
    match = ana.create()
    first = ok(ana.command(match, "roll", key="k"))
    later = play_out(first["match"], ana)
    forget_matches()
    again = ok(ana.command(match, "roll", key="k"))
    assert (again["events"], again["match"]) == (first["events"], later)


def test_a_repeat_stores_nothing_even_when_the_command_would_be_legal_again(ana):
    match = ana.create()
    first = ok(ana.command(match, "roll", key="k"))
    ready = ana.move(first["match"])
    assert ok(ana.command(match, "roll", key="k"))["events"] == first["events"]
    assert ana.fetch(match) == ready
    assert ana.move(ready)["version"] > ready["version"]


def test_a_repeated_creation_makes_one_match(ana):
    first, again = (ok(ana.post("/matches", {"seats": [ME, OPEN]}, key="k"), 201) for _ in range(2))
    assert (again["match"], again["events"]) == (first["match"], first["events"])
    assert len(ok(ana.get("/me/matches"))["results"]) == 1


def test_a_repeated_join_gets_its_events(ana, bia):
    match = ana.create(ME, OPEN, visibility="public")
    assert ok(bia.command(match, "join", key="k"))["events"] == ok(bia.command(match, "join", key="k"))["events"] != []


def test_a_key_is_for_one_request_of_one_account(ana, bia):
    match, other = ana.create(), ana.create()
    ana.do(match, "roll", key="k")
    refused(ana.command(match, "roll", key="k", nonce="1"), 422, "idempotency_key_reused")
    refused(ana.command(other, "roll", key="k"), 422, "idempotency_key_reused")
    refused(ana.post("/matches", key="k"), 422, "idempotency_key_reused")
    assert ana.fetch(other) == other
    assert bia.do(bia.create(), "roll", key="k")["version"] == 3


def test_the_same_request_may_be_spelled_another_way(ana, loaded_dice):
    loaded_dice((1, 2))
    match = ana.do(ana.create(), "roll", key="roll")
    assert ana.do(match, "roll", key="roll", dice=2) == match
    assert ana.do(match, "shut", key="shut", tiles=[1, 2]) == ana.do(match, "shut", key="shut", tiles=[2, 1])


def test_a_refusal_is_not_remembered(ana):
    match = ana.create()
    refused(ana.command(match, "shut", key="k", tiles=[1]), 409, "must_roll")
    assert ana.do(match, "roll", key="k")["version"] == 3


def test_an_overlong_key_is_refused(ana):
    assert invalid(ana.post("/matches", key="k" * 256)) == {"Idempotency-Key"}


def test_a_null_is_the_same_request_as_a_field_left_out_but_for_the_clock(ana):
    plain = {"seats": [{"kind": "me"}, {"kind": "open"}], "rules": {}, "visibility": "public"}
    nulls = plain | {"seats": [{"kind": "me", "name": None}, {"kind": "open"}], "rules": {"tiles": None}}
    first, again = (ok(ana.post("/matches", body, key="k"), 201) for body in (plain, nulls))
    assert first["events"] == again["events"] and first["match"]["clock_seconds"] == 60
    assert ana.create(**plain, clock_seconds=None)["clock_seconds"] is None
    shape = NewMatch(data={"visibility": None, "rules": {"tiles": None}, "clock_seconds": None})
    assert shape.is_valid() and shape.validated_data == {"rules": {}, "clock_seconds": None}


def test_a_moves_key_is_forgotten_a_week_after_its_match_ends_and_no_other_ever_is(clock, ana, loaded_dice):
    def repeat(calls):
        finish(receipts.forget_old_moves)
        return [answer.json().get("code") or types(answer.json()["events"])[0] for answer in (call() for call in calls)]

    def played():
        match, key = ana.create(), secrets.token_hex()
        loaded_dice((1, 2))
        roll, shut = (
            partial(ana.command, match, "roll", key + "r"),
            partial(ana.command, match, "shut", key + "s", tiles=[3]),
        )
        ok(roll()), ok(shut())
        return match, [roll, shut]

    day, remembered = 24 * 3600, ["dice_rolled", "tiles_shut"]
    (match, moves), (_, unfinished) = played(), played()
    clock.run(10 * day)
    others = [partial(ana.command, match, "resign", "quit"), partial(ana.post, "/matches", key="new")]
    assert repeat(others) == ["seat_resigned", "match_created"]
    contest = ok(ana.post("/contests", {"name": "Friday"}, key="host"), 201)
    clock.run(7 * day - 60)
    ana.do(match, "rematch")
    assert repeat(moves) == remembered
    before = dump("games_event")
    clock.run(60)
    assert repeat(moves) == [ana.command(match, "roll").json()["code"]] * 2
    assert repeat(unfinished + others) == [*remembered, "seat_resigned", "match_created"]
    assert ok(ana.post("/contests", {"name": "Friday"}, key="host"), 201)["id"] == contest["id"]
    assert dump("games_event") == before and not any(found.fault for found in integrity.verify_all())
