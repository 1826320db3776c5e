"""A form that is posted twice is carried out once, and the second answer says so."""

import pytest

from accounts.models import RefusedWord
from games.contests.models import Contest
from games.engine.rules import BOX_RULES, DEFAULTS
from tests.support.client import ok
from tests.support.database import dump
from tests.support.staff import log_lines, said

PLAYERS = "accounts/player"
SCHEDULE = {"name": "Launch", "boards": 2} | {name: DEFAULTS[name] for name in BOX_RULES}


def sends_once(staff, page, **answers):
    staff.send(page, **answers)
    before, logged = dump(), log_lines()
    assert said(staff.send(page, **answers)).startswith("This was done when you first sent the form")
    assert logged and dump() == before


@pytest.mark.parametrize("action", ["message", "ban", "rename", "sign_out", "erase", "appoint"])
def test_an_action_on_a_player(api, root, action):
    sends_once(root, root.ask(PLAYERS, action, api.register().id), text="Hello")


def test_an_action_on_many_rows(ana, bia, root):
    sends_once(root, root.ask("games/match", "cancel", ana.create()["id"], bia.create()["id"]))
    assert len(log_lines()) == 2


@pytest.mark.parametrize(
    ("path", "answers"),
    [
        ("contests/contest/add", SCHEDULE),
        ("accounts/refusedword/add", {"word": "toad"}),
        ("studio/servicekey/add", {"name": "Shop"}),
        ("accounts/appsettings", {"min_ios": "1.2"}),
    ],
)
def test_a_form_of_its_own(root, path, answers):
    sends_once(root, root.get(f"/admin/{path}/", follow=True), **answers)


def test_a_corrected_form_and_a_new_one_are_no_repeats(ana, moderator):
    page = moderator.ask(PLAYERS, "message", ana.id)
    moderator.send(page, text="Hello")
    moderator.send(page, text="Corrected")
    moderator.send(moderator.ask(PLAYERS, "message", ana.id), text="Hello")
    assert [notice["text"] for notice in ok(ana.get("/me/inbox"))["results"]] == ["Hello", "Corrected", "Hello"]


def test_a_form_that_was_refused_can_be_sent_again(root):
    RefusedWord.objects.create(word=SCHEDULE["name"])
    page = root.get("/admin/contests/contest/add/")
    assert "not allowed" in root.send(page, **SCHEDULE).text
    RefusedWord.objects.all().delete()
    root.send(page, **SCHEDULE)
    assert Contest.objects.filter(kind="public").count() == 1


def test_the_second_click_on_an_export_gets_the_file_too(ana, root):
    page = root.ask(PLAYERS, "export", ana.id)
    assert all(ana.id.encode() in root.send(page).getvalue() for _ in range(2))
