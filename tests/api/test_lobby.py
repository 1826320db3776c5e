"""Leaving, starting early, resigning and rematches."""

from games.api.records import verify_record
from tests.support.client import LOCAL, ME, OPEN, invalid, ok, play_out, refused, types


def seats(match, *fields):
    return [tuple(seat[field] for field in fields) for seat in match["seats"]]


def test_leaving_frees_the_seat_and_the_hosts_leaving_cancels(api, ana, bia):
    match = bia.do(ana.create(ME, OPEN, OPEN, visibility="public"), "join")
    refused(api.guest().command(match, "leave"), 403, "not_seated")
    assert seats(bia.do(match, "leave"), "kind") == [("player",), ("open",), ("open",)]
    assert ok(bia.get("/me/matches"))["results"] == []
    (event,) = ok(ana.command(match, "leave"))["events"]
    assert (event["type"], event["data"]["reason"]) == ("match_cancelled", "left")
    refused(bia.command(match, "join"), 409, "match_over")
    refused(bia.command(ana.against(bia), "leave"), 409, "already_started")


def test_whoever_has_left_a_private_match_cannot_follow_it_by_repeating_a_key(api, ana, bia):
    match = ana.create(ME, OPEN, OPEN, visibility="private")
    ok(bia.post(f"/invites/{ana.code(match)}/join"))
    left = bia.do(match, "leave", key="k")
    ana.do(match, "start")
    assert bia.do(match, "leave", key="k") == left
    refused(bia.get(f"/matches/{match['id']}"), 404, "not_found")


def test_starting_drops_free_seats_and_the_others_keep_their_numbers(ana, bia):
    match = bia.do(ana.create(OPEN, OPEN, ME, visibility="public"), "join")
    refused(bia.command(match, "start"), 403, "not_host")
    match = ana.do(match, "start")
    assert seats(match, "seat", "player") == [(0, bia.id), (2, ana.id)]
    refused(ana.command(match, "start"), 409, "already_started")
    assert play_out(match, ana, bia)["status"] == "finished"


def test_starting_fills_up_to_three_bots_in_all(ana):
    match = ana.do(ana.create(ME, {"kind": "bot"}, OPEN, OPEN, OPEN), "start", fill="easy")
    assert seats(match, "seat", "level") == [(0, None), (1, "normal"), (2, "easy"), (3, "easy")]
    assert invalid(ana.command(ana.create(OPEN, OPEN), "start", fill="easy")) == {"seats"}
    assert invalid(ana.command(ana.create(OPEN, OPEN), "start")) == {"seats"}


def test_resigning(ana, bia):
    match = ana.create(ME, LOCAL, OPEN, visibility="public")
    refused(ana.command(match, "resign"), 409, "not_started")
    bia.do(match, "join")
    refused(bia.command(match, "resign", seat=1), 403, "not_seated")
    assert seats(ana.do(match, "resign", seat=1), "resigned") == [(False,), (True,), (False,)]
    answer = ok(ana.command(match, "resign"))
    assert types(answer["events"]) == ["seat_resigned", "match_finished"]
    assert answer["match"]["result"] == {"winners": [2], "reason": "last_standing"}
    refused(bia.command(match, "resign"), 409, "match_over")


def test_bots_play_out_a_match_that_the_last_person_resigns(ana):
    assert ana.do(ana.create(ME, {"kind": "bot"}, {"kind": "bot"}), "resign")["result"]["winners"] in ([1], [2], [1, 2])


def test_a_rematch_moves_the_order_on_and_holds_the_other_seats(api, ana, bia):
    match = ana.create(ME, LOCAL, OPEN, rules={"tiles": 10}, visibility="private", clock_seconds=99)
    match = ok(bia.post(f"/invites/{ana.code(match)}/join"))["match"]
    refused(bia.command(match, "rematch"), 409, "not_finished")
    ana.do(match, "resign")
    again = ana.do(match, "rematch")
    assert seats(again, "seat", "kind", "name") == [(0, "local", "Caio"), (1, "open", None), (2, "player", "Ana")]
    assert all(again[field] == match[field] for field in ("rules", "visibility", "clock_seconds", "host"))
    assert (bia.fetch(again), ana.fetch(match)["rematch"]) == (again, again["id"])
    assert ok(ana.command(match, "rematch"))["events"] == []
    refused(api.guest().post(f"/invites/{ana.code(again)}/join"), 403, "not_invited")
    assert types(ok(bia.command(match, "rematch"))["events"]) == ["seat_taken", "match_started"]
    assert bia.do(match, "rematch")["id"] == again["id"]


def test_a_rematch_names_the_match_that_it_follows(ana, bia):
    match = ana.do(ana.against(bia), "resign")
    offer = ana.do(match, "rematch")
    (challenge,) = ok(bia.get("/me/challenges"))["results"]
    started = bia.do(match, "rematch")
    assert {one["rematch_of"] for one in (offer, challenge, started, bia.move(started))} == {match["id"]}
    assert ana.fetch(match)["rematch_of"] is None
    saved = ana.get(f"/matches/{offer['id']}/record").content
    assert verify_record(saved).id == offer["id"]


def test_after_a_cancelled_rematch_the_next_call_makes_another(api, ana, bia):
    match = ana.do(ana.against(bia), "resign")
    refused(api.guest().command(match, "rematch"), 403, "not_seated")
    first = bia.do(match, "rematch", key="k")
    assert ana.do(first, "leave")["status"] == "cancelled"
    assert bia.do(match, "rematch", key="k")["id"] == first["id"]
    assert bia.do(match, "rematch")["id"] == ana.fetch(match)["rematch"] != first["id"]
    refused(ana.command(first, "rematch"), 409, "not_finished")


def test_a_reused_key_leaves_no_half_made_rematch(ana):
    match = ana.do(ana.create(), "resign", key="k")
    refused(ana.command(match, "rematch", key="k"), 422, "idempotency_key_reused")
    assert ok(ana.get("/me/matches"))["results"] == [match]
