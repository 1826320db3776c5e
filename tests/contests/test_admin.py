"""What staff do with contests."""

import re
from datetime import timedelta

import pytest
from django.contrib.admin.models import LogEntry
from django.db import connection
from django.test.utils import CaptureQueriesContext

from accounts.models import Player, RefusedWord
from accounts.services import staff
from accounts.services.social import sanctions
from games.contests import admin
from games.contests.models import Contest
from tests.support.client import ok, refused
from tests.support.contests import begin, host, play_all, play_board, read, standings
from tests.support.jobs import run_due_jobs
from tests.support.staff import log_lines

CONTESTS = "contests/contest"
FORM = {"name": "Launch", "boards": "2", "reason": "To celebrate", "_continue": "1"}
FORM |= {"tiles": "12", "one_die": "never", "scoring": "digits", "max_tiles": "2"}


def schedule(member, **fields):
    return member.post(f"/admin/{CONTESTS}/add/", FORM | fields)


def screen(member, contest, **query):
    return member.page(f"{CONTESTS}/{contest['id']}/change/", **query)


def linked(page, model):
    return re.findall(rf"/{model}/([-0-9a-f]+)/change/", page.partition("<thead>")[2])


def logged():
    entries = LogEntry.objects.order_by("id")
    return [(entry.user.username, entry.object_repr, line) for entry, line in zip(entries, log_lines(), strict=True)]


def test_a_moderator_schedules_a_public_contest_in_utc(api, moderator, clock):
    assert f'href="/admin/{CONTESTS}/"' in moderator.page("") and "are in UTC" in moderator.page(f"{CONTESTS}/add/")
    response = schedule(moderator, starts_at="2030-02-01T18:30", ends_at="2030-02-02T18:30")
    (made,) = ok(api.get("/contests"))["results"]
    assert response.url == f"/admin/{CONTESTS}/{made['id']}/change/"
    assert made == made | {"kind": "public", "name": "Launch", "host": None, "status": "upcoming", "boards": 2}
    assert (made["starts_at"], made["ends_at"]) == ("2030-02-01T18:30:00.000Z", "2030-02-02T18:30:00.000Z")
    assert made["rules"] == {"tiles": 12, "one_die": "never", "scoring": "digits", "max_tiles": 2, "wins_needed": 1}
    told = "Schedule a contest | starts: 2030-02-01 18:30 UTC | ends: 2030-02-02 18:30 UTC | Boards: 2 | To celebrate"
    assert logged() == [("mod", "Launch", told)]
    schedule(moderator, name="Now")
    assert ok(api.get("/contests"))["results"][1]["status"] == "open"


def test_a_wrong_field_is_named_and_nothing_is_made(moderator, clock):
    RefusedWord.objects.create(word="bad")
    for field, values in {
        "name": ["", "b.a.d", "two\nlines", "\u200b", "x" * 61],
        "boards": ["0", "19"],
        "starts_at": ["2030-01-31T11:00", "2032-01-01T00:00", "2030-02-30T00:00", "0001-01-01T00:00+14:00"],
        "ends_at": ["2030-01-31T11:00", "2030-03-31T11:00"],
        "tiles": ["11"],
        "reason": [""],
    }.items():
        for value in values:
            assert [*schedule(moderator, **{field: value}).context["adminform"].form.errors] == [field], value
    assert not Contest.objects.exists() and logged() == []


def test_cancelling_asks_why_and_ends_the_contest(moderator, ana, contest):
    board = begin(ana, contest)
    moderator.act(CONTESTS, "cancel", contest["id"], reason="")
    assert read(ana, contest)["status"] == "open" and "Cancel the contest" in screen(moderator, contest)
    assert "done for 1 row" in moderator.act(CONTESTS, "cancel", contest["id"])
    run_due_jobs()
    assert (read(ana, contest)["status"], ana.fetch(board)["status"]) == ("cancelled", "cancelled")
    assert 'value="cancel"' not in screen(moderator, contest)
    assert "does not apply" in moderator.act(CONTESTS, "cancel", contest["id"])
    assert logged() == [("mod", "Friday", "Cancel the contest | status: under way → cancelled | Because")]


def test_erasing_a_host_takes_their_text_out_of_the_log(moderator, ana, contest):
    moderator.act(CONTESTS, "cancel", contest["id"], reason="Ana was rude")
    ok(ana.post("/me/delete"), 204)
    assert logged() == [("mod", "A contest", "Cancel the contest")]
    assert "Friday" not in screen(moderator, contest) + moderator.page(f"{CONTESTS}/")


def test_each_thing_needs_its_permission_and_nobody_changes_a_contest(root, moderator, ana, contest):
    assert root.post(f"/admin/{CONTESTS}/{contest['id']}/change/", FORM).status_code == 403
    assert root.post(f"/admin/{CONTESTS}/{contest['id']}/delete/", {"post": "yes"}).status_code == 403
    assert root.get(f"/admin/{CONTESTS}/", {"secrets__0__startswith": "a"}).status_code == 400
    group = staff.moderators()
    group.permissions.remove(*group.permissions.filter(codename__in=["add_contest", "cancel_contest"]))
    moderator.act(CONTESTS, "cancel", contest["id"])
    assert schedule(moderator).status_code == 403 and read(ana, contest) == contest


def test_the_list_is_searched_and_filtered(moderator, ana, bia, clock):
    def at(hours):
        return (clock.time + timedelta(hours=hours)).isoformat()

    made = {"ended": host(ana, ends_at=at(1)), "open": host(bia, name="<i>Sunday"), "cancelled": host(ana)}
    made["upcoming"] = host(ana, starts_at=at(5))
    moderator.act(CONTESTS, "cancel", made["cancelled"]["id"])
    clock.run(7200)
    for status, contest in made.items():
        assert moderator.found(CONTESTS, status=status) == {contest["id"]}
    for term in ("sunday", "Bia", made["open"]["id"]):
        assert moderator.found(CONTESTS, q=term) == {made["open"]["id"]}
    daily = ok(ana.get("/daily"))
    assert moderator.found(CONTESTS, kind__exact="daily") == {daily["id"]}
    for page in (moderator.page(f"{CONTESTS}/"), screen(moderator, made["open"])):
        assert "&lt;i&gt;Sunday" in page and "<i>Sunday" not in page


def test_the_standings_lead_to_a_board_which_is_voided(moderator, api, ana, contest):
    cheat = api.guest("<i>Cheat")
    boards = {player.id: play_all(player, contest) for player in (ana, cheat)}
    page, order = screen(moderator, contest), [row["player"]["id"] for row in standings(ana, contest)]
    assert linked(page, "player") == order and "<i>Cheat" not in page
    assert linked(page, "match") == [board["id"] for player in order for board in boards[player]]
    voided = boards[cheat.id][0]["id"]
    assert f"/admin/{CONTESTS}/{contest['id']}/change/" in moderator.page(f"games/match/{voided}/change/")
    assert "done for 1 row" in moderator.act("games/match", "void", voided)
    assert [row["boards"] for row in standings(ana, contest)] == [2, 1] and "#1 (voided)" in screen(moderator, contest)
    refused(cheat.post(f"/contests/{contest['id']}/play"), 409, "contest_done")


def test_the_standings_come_in_pages_with_no_query_for_each_row(moderator, api, contest, monkeypatch):
    queries = []
    for _ in range(5):
        play_board(api.guest(), contest)
        with CaptureQueriesContext(connection) as asked:
            screen(moderator, contest)
        queries.append(len(asked))
    assert queries[-1] == queries[1]
    monkeypatch.setattr(admin, "PAGE", 2)
    pages = [screen(moderator, contest, after="nonsense")]
    while following := re.search(r"\?after=([-0-9a-f]+)", pages[-1]):
        pages.append(screen(moderator, contest, after=following[1]))
    assert [len(linked(page, "player")) for page in pages] == [2, 2, 1]
    listed = [player for page in pages for player in linked(page, "player")]
    assert listed == [row["player"]["id"] for row in standings(api, contest)]


@pytest.mark.parametrize("banned", [False, True])
def test_a_search_finds_those_whom_the_standings_leave_out(moderator, ana, bia, contest, banned):
    play_board(ana, contest)
    board = begin(bia, contest)
    if banned:
        sanctions.ban(Player.objects.get(id=bia.id), "Spam", None)
    assert linked(screen(moderator, contest), "player") == linked(screen(moderator, contest, q="ana"), "player")
    assert linked(screen(moderator, contest, q="Bia"), "match") == [board["id"]]
    assert "No such player" in screen(moderator, contest, q="mod\0")
