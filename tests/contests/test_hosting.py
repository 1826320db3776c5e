"""Making a contest, and its time."""

from datetime import timedelta
from itertools import islice

import pytest

from accounts.models import RefusedWord
from common import limits
from common.times import stamp
from games.contests import closing, hosting
from games.contests.models import Contest
from games.services import integrity
from tests.support.client import invalid, ok, refused, types
from tests.support.contests import begin, host, play_all, play_board, read, standings
from tests.support.jobs import run_due_jobs

NOW = "2030-01-31T12:01:40"


def told(player):
    return [(notice["title"], notice["contest"]) for notice in ok(player.get("/me/inbox"))["results"]]


def test_the_defaults(api, ana, clock):
    contest = host(ana, boards=None, rules={"tiles": 10, "scoring": None}, ends_at=None)
    expected = {"kind": "unlisted", "name": "Friday", "host": ana.id, "status": "open", "boards": 5, "players": 0}
    assert contest == contest | expected | {"secrets": None, "me": None, "date": None} == read(api, contest)
    assert (contest["starts_at"][:19], contest["ends_at"][:19]) == (NOW, "2030-02-07T12:01:40")
    assert len({*contest["commitments"]}) == 5 and contest["rules"] == ana.create(rules={"tiles": 10})["rules"]


@pytest.mark.parametrize(
    ("field", "value"),
    [
        *(("boards", boards) for boards in (0, 19, "3", 1.5)),
        *(("name", name) for name in ("", None, "x" * 61, "two\nlines", "b.a.d")),
        *(
            ("starts_at", time)
            for time in ("2030-01-31T12:00:00Z", "2031-02-01T00:00:00Z", "2030-02-01", NOW, 5, "soon")
        ),
        *(
            ("starts_at", time)
            for time in ("2030-02-30T00:00:00Z", "0001-01-01T00:00:00+14:00", "9999-12-31T23:59:59Z")
        ),
        *(("ends_at", time) for time in ("2030-01-01T00:00:00Z", "2030-01-31T12:01:49Z", "2030-02-28T12:02:00Z")),
        ("rules.wins_needed", 1),
        ("rules.tiles", 11),
    ],
)
def test_a_wrong_field_is_named_and_nothing_is_made(ana, clock, field, value):
    RefusedWord.objects.create(word="bad")
    outer, _, inner = field.partition(".")
    assert invalid(ana.post("/contests", {"name": "Friday", outer: {inner: value} if inner else value})) == {field}
    assert not Contest.objects.exists()


def test_a_repeated_key_makes_one_contest(ana, clock):
    body = {"name": "Friday", "starts_at": "2030-01-31T09:02:00.123456-03:00"}
    first = ok(ana.post("/contests", body, key="k"), 201)
    clock.run(3600)
    assert ok(ana.post("/contests", body, key="k"), 201) == first | {"status": "open"}
    assert first["starts_at"] == "2030-01-31T12:02:00.123Z" and Contest.objects.count() == 1
    refused(ana.post("/contests", {"name": "Other"}, key="k"), 422, "idempotency_key_reused")
    refused(ana.post("/matches", key="k"), 422, "idempotency_key_reused")


def test_the_most_that_one_player_hosts(ana, clock, settings, monkeypatch):
    settings.RATE_LIMITS = True
    monkeypatch.setattr(limits, "HOSTED_CONTESTS", 1)
    host(ana)
    refused(ana.post("/contests", {"name": "More"}), 429, "rate_limited")
    clock.run(7 * 24 * 3600)
    host(ana)


def test_the_lists(api, ana, bia, contest):
    public = hosting.plan("public", "Open")
    public.save()
    others = host(bia)
    begin(bia, contest), begin(ana, contest)
    assert [row["id"] for row in ok(api.get("/contests"))["results"]] == [str(public.id)]
    assert [row for page in bia.pages("/me/contests", limit=1) for row in page] == [others, read(bia, contest)]
    assert ok(ana.get("/me/contests"))["results"] == [read(ana, contest)]


def test_from_upcoming_to_ended(api, ana, bia, clock):
    times = {name: stamp(clock.time + timedelta(hours=hours)) for name, hours in (("starts_at", 1), ("ends_at", 2))}
    contest = host(ana, boards=2, **times)
    assert times["starts_at"] in refused(ana.post(f"/contests/{contest['id']}/play"), 409, "contest_closed")["detail"]
    clock.run(3600)
    finished, unfinished = play_board(ana, contest), begin(bia, contest)
    run_due_jobs()
    assert (contest["status"], read(api, contest)["status"], bia.fetch(unfinished)["status"]) == (
        "upcoming",
        "open",
        "playing",
    )

    clock.run(3600)
    ended = read(api, contest)
    assert (ended["status"], ended["secrets"][0], ended["players"]) == ("ended", finished["fairness"]["secret"], 2)
    assert api.fetch(finished) == finished
    for command in ("roll", "resign"):
        refused(bia.command(unfinished, command), 409, "match_over")
    refused(bia.post(f"/contests/{contest['id']}/play"), 409, "contest_closed")

    for _ in range(3):
        run_due_jobs()
        clock.run(40)
    assert api.log(unfinished)[-1]["data"] == {"reason": "abandoned", "secret": ended["secrets"][0]}
    assert told(ana) == told(bia) == [("Friday has ended", contest["id"])]
    assert Contest.objects.get().closed_at and [row["player"]["id"] for row in standings(api, contest)] == [ana.id]
    assert not any(finding.fault for finding in integrity.verify_all())


def test_a_roll_from_before_the_end_cannot_be_shut_after_it(ana, clock):
    board = ana.do(begin(ana, host(ana)), "roll")
    clock.run(7 * 24 * 3600)
    refused(ana.command(board, "shut", tiles=board["turn"]["options"][0]), 409, "match_over")


def test_closing_goes_on_where_it_stopped(api, ana, clock, monkeypatch):
    monkeypatch.setattr(closing, "TOLD_AT_ONCE", 2)
    contest, players = host(ana), [api.guest() for _ in range(5)]
    boards = [begin(player, contest) for player in players]
    clock.run(7 * 24 * 3600 + 61)
    for steps in (1, 3):
        [*islice(closing.close.steps(contest["id"]), steps)]
        assert not Contest.objects.get().closed_at
    run_due_jobs()
    assert {api.fetch(board)["status"] for board in boards} == {"cancelled"} and Contest.objects.get().closed_at
    assert [len(told(player)) for player in (ana, *players)] == [1] * 6


def test_leaving_after_the_end_resigns_no_board(api, ana, bia, clock):
    board = begin(bia, host(ana))
    clock.run(7 * 24 * 3600)
    ok(bia.post("/me/delete"), 204)
    run_due_jobs()
    assert types(api.log(board))[2:] == ["match_cancelled"]


def test_cancelling_ends_its_boards_and_tells_nobody(api, ana, bia, contest):
    play_all(ana, contest)
    board = begin(bia, contest)
    hosting.cancel(hosting.find(contest["id"]))
    assert (read(api, contest)["status"], bia.log(board)[-1]["data"]["reason"], told(ana)) == ("cancelled", "staff", [])
    refused(bia.post(f"/contests/{contest['id']}/play"), 409, "contest_closed")
    with pytest.raises(hosting.ContestClosed):
        hosting.cancel(hosting.find(contest["id"]))
