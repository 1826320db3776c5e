import pytest

from accounts.models import Player
from accounts.notices import dispatch
from accounts.notices.models import InboxEntry
from accounts.services.social import friends, sanctions
from common import limits
from games import models
from games.services import integrity, queries
from tests.support.challenges import block, challenge, challenges, finished, open_list, seats_for, told, try_challenge
from tests.support.client import ME, OPEN, PASSWORD, invalid, ok, refused, types

NOBODY = "00000000-0000-7000-8000-000000000000"


@pytest.fixture
def caio(api):
    return api.guest("Caio")


@pytest.fixture(autouse=True)
def everything_verifies(database):
    yield
    assert faults() == []


def faults():
    return [finding for finding in integrity.verify_all() if finding.fault]


def befriend(one, other):
    friends.ask(one.id, other.id), friends.ask(other.id, one.id)


def test_a_private_challenge_is_seen_and_taken_by_its_player_alone(ana, bia, caio):
    match = challenge(ana, bia, visibility="private")
    assert ok(bia.get("/me/challenges"))["results"] == [match] == [bia.fetch(match)]
    assert match["seats"][1]["held_for"] == {"id": bia.id, "name": "Bia"}
    assert told(bia, "challenge") == [(ana.id, match["id"])]
    assert challenges(ana) == challenges(caio) == ok(bia.get("/me/matches"))["results"] == []
    refused(caio.command(match, "decline"), 404, "not_found")
    refused(caio.post(f"/invites/{ana.code(match)}/join"), 403, "not_invited")
    refused(ana.command(match, "decline"), 403, "not_seated")
    assert bia.do(match, "join")["status"] == "playing" and challenges(bia) == []
    refused(bia.command(match, "decline"), 409, "already_started")
    record = ok(bia.get(f"/matches/{match['id']}/record"))
    created = record["events"][0]["data"]
    assert record["format"] == 1 and created["held"] == [{"seat": 1, "player": bia.id}]
    assert created.keys() - {"held"} == ana.log(ana.create())[0]["data"].keys()


@pytest.mark.parametrize("how", ["decline", "leave"])
def test_declining_cancels_and_tells_the_host(ana, bia, how):
    match = challenge(ana, bia)
    declined, cancelled = ok(bia.command(match, how))["events"]
    assert (declined["type"], declined["data"]) == ("seat_declined", {"seat": 1, "player": bia.id})
    assert cancelled["data"]["reason"] == "left" and ok(ana.get(f"/matches/{match['id']}/record"))["format"] == 2
    assert told(ana, "challenge_declined") == [(bia.id, match["id"])]
    assert challenges(bia) == told(bia, "challenge_declined") == []

    again = challenge(ana, bia)
    notice = InboxEntry.objects.get(match_id=again["id"]).notice
    assert not dispatch.is_worth_sending(notice, Player.objects.get(id=bia.id))


def test_a_declined_seat_opens_to_the_public(api, ana, bia, caio):
    match = challenge(ana, bia, caio, visibility="public")
    caio.do(match, "join")
    assert open_list(api) == ok(api.get("/matches"))["results"] == [] and not queries.public(None, None).exists()
    assert bia.do(match, "decline")["seats"][1]["held_for"] is None
    assert open_list(api) == [match["id"]]
    assert told(ana, "challenge_declined") == told(caio, "challenge_declined") == [(bia.id, match["id"])]
    assert api.guest().do(match, "join")["status"] == "playing"


def test_a_seat_that_is_taken_and_left_is_held_again(ana, bia, caio):
    match = challenge(ana, bia, caio)
    bia.do(match, "join")
    assert challenges(bia) == []
    assert types(ok(bia.command(match, "leave"))["events"]) == ["seat_left"]
    assert challenges(bia) == [match["id"]]
    ana.do(match, "start")
    assert challenges(bia) == challenges(caio) == told(ana, "challenge_declined") == []


def test_a_repeated_key_shows_a_decliner_nothing_later(ana, bia, caio):
    match = challenge(ana, bia, caio, visibility="private", key="make")
    assert challenge(ana, bia, caio, visibility="private", key="make") == match
    first = ok(bia.command(match, "decline", key="no"))
    caio.do(match, "join")
    again = ok(bia.command(match, "decline", key="no"))
    assert (again["match"], again["events"]) == (first["match"], first["events"])
    refused(bia.command(match, "decline"), 404, "not_found")
    assert challenge(ana, bia, caio, visibility="private", key="make")["id"] == match["id"]
    assert len(told(bia, "challenge")) == 1


def test_bad_seats_are_named_and_nothing_is_made(api, ana, bia):
    for seats, field in [
        (seats_for(ana), "seats.1.for"),
        ([*seats_for(bia), OPEN | {"for": bia.id.upper()}], "seats.2.for"),
        ([*seats_for(bia), OPEN | {"for": NOBODY}], "seats.2.for"),
        ([OPEN | {"for": "bia"}], "seats.1.for"),
        ([{"kind": "bot", "for": bia.id}], "seats.1.for"),
        (seats_for(*[api.guest() for _ in range(8)]), "seats"),
    ]:
        assert invalid(ana.post("/matches", {"seats": [ME, *seats]})) == {field}
    assert not models.Event.objects.exists() and not InboxEntry.objects.exists()
    assert ana.create(ME, OPEN | {"for": None})["seats"][1]["held_for"] is None


def test_no_answer_tells_a_block_from_a_preference(api, ana):
    blocker, blocked, choosy, banned = (api.guest() for _ in range(4))
    block(blocker, ana), block(ana, blocked)
    ok(choosy.patch("/me", {"challenges_from": "friends"}))
    sanctions.ban(Player.objects.get(id=banned.id), "Spam", None)
    answers = [try_challenge(ana, player) for player in (blocker, blocked, choosy, banned)]
    refused(answers[0], 403, "not_invited")
    assert len({(answer.text, *sorted(answer.headers.keys())) for answer in answers}) == 1
    assert "block" not in answers[0].text.lower() and not InboxEntry.objects.exists()
    befriend(ana, choosy)
    assert challenge(ana, choosy)["status"] == "waiting"


def test_being_blocked_looks_like_being_declined(api, ana, bia, caio):
    declined, blocked = challenge(ana, bia), challenge(ana, caio)
    bia.do(declined, "decline"), block(caio, ana)
    assert types(ana.log(declined)) == types(ana.log(blocked)) == ["match_created", "seat_declined", "match_cancelled"]
    assert told(ana, "challenge_declined") == [(bia.id, declined["id"]), (caio.id, blocked["id"])]


def test_a_block_declines_both_ways_and_no_others(ana, bia, caio):
    mine, theirs, other = challenge(ana, bia), challenge(bia, ana), challenge(caio, bia)
    block(ana, bia)
    assert ana.fetch(mine)["status"] == ana.fetch(theirs)["status"] == "cancelled"
    assert challenges(bia) == [other["id"]] and told(ana, "challenge_declined") == []


def test_a_stranger_cannot_shut_out_a_held_player(ana, bia, caio):
    match = ana.create(ME, *seats_for(bia), OPEN, visibility="public")
    block(bia, caio)
    refused(caio.command(match, "join"), 403, "not_invited")


def test_one_challenge_waits_at_a_time_rematches_aside(ana, bia, caio):
    before = ana.do(finished(ana, bia), "rematch")
    match = challenge(ana, bia)
    assert refused(try_challenge(ana, caio, bia), 409, "already_challenged")["match"] == match["id"]
    after = ana.do(finished(ana, bia), "rematch")
    assert challenges(bia) == [after["id"], match["id"], before["id"]] and challenges(caio) == []
    challenge(bia, ana)
    ana.do(match, "leave")
    assert challenge(ana, bia)["status"] == "waiting"


def test_a_rematch_is_answered_as_a_challenge(ana, bia):
    played = finished(ana, bia)
    offer = bia.do(played, "rematch")
    assert challenges(ana) == [offer["id"]]
    assert ana.do(offer, "decline")["status"] == "cancelled"
    assert told(bia, "challenge_declined") == [(ana.id, offer["id"])]
    assert bia.do(ana.do(played, "rematch"), "join")["status"] == "playing"


def test_a_day_has_room_for_so_many_strangers(api, clock, settings, monkeypatch, ana, bia, caio):
    settings.RATE_LIMITS = True
    monkeypatch.setattr(limits, "STRANGERS_CHALLENGED", 2)
    friend, late = api.guest(), api.guest()
    befriend(ana, friend)
    ana.do(challenge(ana, bia, friend), "leave")
    clock.run(3600)
    ana.do(challenge(ana, caio), "leave")
    refused(answer := try_challenge(ana, late), 429, "rate_limited")
    assert int(answer.headers["Retry-After"]) == 23 * 3600
    challenge(ana, caio, friend)
    clock.run(23 * 3600)
    assert challenge(ana, late)["status"] == "waiting"


def test_a_held_seat_is_not_an_unfinished_match(settings, monkeypatch, ana, bia, caio):
    offer, match = bia.do(finished(ana, bia), "rematch"), challenge(caio, ana)
    settings.RATE_LIMITS = True
    monkeypatch.setattr(limits, "UNFINISHED_MATCHES", 1)
    ana.create()
    for held in (offer, match):
        refused(ana.command(held, "join"), 429, "rate_limited")


def test_a_guests_challenges_follow_them_into_an_account(api, ana, bia):
    owner = api.register()
    kept, own = challenge(ana, bia, visibility="private"), challenge(owner, bia)
    assert ok(owner.post("/me/merge", {"token": bia.token})) == {"matches": 1}
    assert challenges(owner) == [kept["id"]] and told(owner, "challenge") == [(ana.id, kept["id"])]
    assert owner.fetch(own)["status"] == "cancelled"
    assert ok(owner.get("/me/export"))["challenges"] == [owner.fetch(kept)]
    ok(owner.post("/me/delete", {"password": PASSWORD}), 204)
    assert ana.fetch(kept)["status"] == "cancelled" and not models.HeldSeat.objects.exists()


def test_verify_finds_a_lost_row_and_rebuild_makes_it(ana, bia):
    match = challenge(ana, bia)
    models.HeldSeat.objects.all().delete()
    assert "heldseat row" in faults()[0].fault
    list(integrity.rebuild_all())
    assert challenges(bia) == [match["id"]]
