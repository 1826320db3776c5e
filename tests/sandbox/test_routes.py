import json
import re
import time
from datetime import datetime, timedelta

import pytest

from games.api.records import verify_record
from tests.support.client import LOCAL, ME, OPEN, PASSWORD, invalid, ok, play_out, refused
from tests.support.sandbox import SHUTS_ALL


def rolls(player, match, kinds=("player", "local")):
    seats = [seat["seat"] for seat in match["seats"] if seat["kind"] in kinds]
    rolled = (event["data"] for event in player.log(match) if event["type"] == "dice_rolled")
    return [tuple(data["dice"]) for data in rolled if data["seat"] in seats]


def test_it_says_what_it_is_and_gives_a_key_that_writes(sandbox):
    ana = sandbox.api.guest()
    assert ok(ana.get("/app"))["sandbox"] is True and sandbox.service.token == sandbox.service.token
    ok(sandbox.service.put(ana, "server.coins", "5"))
    assert [ok(ana.post("/matches", {}), 201) for _ in range(61)]  # One more than a site allows.


def test_people_roll_what_was_asked_whatever_their_nonce_and_the_record_verifies(sandbox):
    ana = sandbox.api.guest()
    match = sandbox.dice(ana.create({"kind": "bot", "level": "easy"}, ME, OPEN), (1, 1))
    match = ana.do(sandbox.dice(match, *SHUTS_ALL), "start", fill="easy")
    if match["turn"]:  # Unless the bot has shut the box.
        match = ana.do(match, "roll", nonce="5eed")
        refused(ana.command(match, "roll"), 409, "must_shut")
        match = play_out(match, ana)
        assert rolls(ana, match) == SHUTS_ALL and match["result"] == {"winners": [1], "reason": "shut_the_box"}
    assert verify_record(json.dumps(ok(ana.get(f"/matches/{match['id']}/record"))).encode()).status == "finished"


def test_the_rolls_pass_from_seat_to_seat_and_then_are_fair_again(sandbox):
    ana, wanted = sandbox.api.guest(), [(1, 1), (1, 1), (6, 5)]
    match = play_out(sandbox.dice(ana.create(ME, LOCAL), *wanted), ana)
    assert rolls(ana, match)[:3] == wanted and len(rolls(ana, match)) > 3 and match["seats"][0]["score"] == 43


def test_a_roll_of_one_die_waits_for_a_player_who_rolls_one(sandbox):
    ana = sandbox.api.guest()
    match = sandbox.dice(ana.create(), *SHUTS_ALL[:3], [3])
    for _ in range(6):
        match = ana.move(match)
    assert invalid(ana.command(match, "roll")) == {"dice"}
    assert ana.do(match, "roll", dice=1)["turn"]["dice"] == [3]


@pytest.mark.parametrize("rolls", [None, [[]], [[1, 2, 3]], [[0]], [[7, 1]], [["1"]], [3], "66", [[1]] * 1001])
def test_rolls_that_no_dice_give_are_refused(sandbox, rolls):
    match = sandbox.api.guest().create()
    assert invalid(sandbox.api.post("/sandbox/dice", {"match": match["id"], "rolls": rolls})) == {"rolls"}


def test_only_a_match_that_takes_nonces_can_be_given_rolls(sandbox):
    ana = sandbox.api.guest()
    board = ok(ana.post(f"/contests/{ok(ana.get('/daily'))['id']}/play"))["match"]
    for match_id in (board["id"], ana.id):
        assert invalid(ana.post("/sandbox/dice", {"match": match_id, "rolls": [[1, 1]]})) == {"match"}
    ended = ana.do(ana.create(), "resign")
    refused(ana.post("/sandbox/dice", {"match": ended["id"], "rolls": []}), 409, "match_over")


@pytest.mark.parametrize("seconds", [None, -1, "60", True, 367 * 24 * 3600, 1e300])
def test_time_only_goes_forward_and_by_so_much(sandbox, seconds):
    assert invalid(sandbox.api.post("/sandbox/clock", {"seconds": seconds})) == {"seconds"}


def test_one_clock_after_another_runs_out_and_none_gets_an_outages_time(sandbox):
    ana = sandbox.api.guest()
    match, lobby = ana.move(ana.create(ME, LOCAL, LOCAL, clock_seconds=600)), ana.create(ME, OPEN, visibility="public")
    deadline = datetime.fromisoformat(match["turn"]["deadline"])
    sandbox.skip(seconds=570)
    time.sleep(1)  # For the server's own loop to notice the jump.
    assert ana.fetch(match)["turn"] == match["turn"]
    now = sandbox.skip(seconds=700)
    turn = ana.fetch(match)["turn"]
    late = datetime.fromisoformat(turn["deadline"]) - deadline - timedelta(seconds=1200)
    assert turn["seat"] == 2 and timedelta(0) <= late < timedelta(seconds=20) and now > deadline
    assert ana.fetch(lobby)["status"] == "waiting"
    sandbox.skip(hours=1)
    assert (ana.fetch(match)["status"], ana.fetch(lobby)["status"]) == ("finished", "cancelled")


def test_days_turn_one_by_one_and_contests_end(sandbox):
    ana, service = sandbox.api.guest(), sandbox.service
    sandbox.skip(
        seconds=(datetime.fromisoformat(ok(ana.get("/daily"))["ends_at"]) - sandbox.skip()).total_seconds() + 60
    )
    contest = ok(ana.post("/contests", {"name": "Week", "boards": 1}), 201)
    play_out(ok(ana.post(f"/contests/{contest['id']}/play"))["match"], ana)
    streaks = []
    for days in (1, 7, 0):
        daily = ok(ana.get("/daily"))
        for _ in range(3):
            ana.do(ok(ana.post(f"/contests/{daily['id']}/play"))["match"], "resign")
        streaks.append(ok(ana.get("/daily"))["streak"]["days"])
        service.follow() if days == 7 else None
        sandbox.skip(days=days)
    ended = [data for _, data in service.news("contest_ended")]
    assert streaks == [1, 2, 1] and len(ended) == 8 and {"contest": contest["id"], "winners": [ana.id]} in ended


def test_mail_can_be_read_at_once_and_its_links_expire(sandbox):
    api = sandbox.api
    api.register(email="ana@example.org")
    confirmation = sandbox.mail()[0]
    assert confirmation["to"] == "ana@example.org" and confirmation["subject"].startswith("Confirm")
    ok(api.post("/auth/email/confirm", {"token": re.search(r"token=(\S+)", confirmation["text"])[1]}), 204)
    assert api.post("/auth/password-reset", {"email": "ana@example.org"}).is_success
    sandbox.skip(hours=2)
    reset, earlier, *_ = sandbox.mail()
    body = {"token": re.search(r"token=(\S+)", reset["text"])[1], "password": PASSWORD}
    assert earlier == confirmation and invalid(api.post("/auth/password-reset/confirm", body)) == {"token"}


@pytest.mark.slow
def test_a_month_later_idle_guests_and_old_entries_are_gone(sandbox):
    idle, service = sandbox.api.guest(), sandbox.service
    cursor = service.follow()[-2]["cursor"]
    sandbox.skip(days=31)
    refused(service.feed(cursor), 410, "cursor_expired"), refused(idle.get("/me"), 401, "unauthenticated")
