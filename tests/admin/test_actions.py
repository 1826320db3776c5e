"""What a confirmation says, and what staff are refused."""

import html
import re
from datetime import UTC, datetime

import pytest

from accounts.models import Player, RefusedWord, Report
from accounts.services import erasure
from common import times
from common.admin import actions, staff_log
from games import models
from tests.support.client import ok
from tests.support.contests import begin, host, read
from tests.support.database import dump
from tests.support.staff import log_lines, said

PLAYERS, MATCHES, REPORTS, CONTESTS = "accounts/player", "games/match", "accounts/report", "contests/contest"


@pytest.fixture
def herself(api, moderator):
    """The moderator, as a player."""
    return api.log_in("mod")


def report(reporter, player, text="Look"):
    return ok(reporter.post("/reports", {"player": str(player.id), "reason": "other", "text": text}), 201)["id"]


def code(player):
    whole = Player.objects.get(id=player.id).code
    return f"{whole[:4]}-{whole[4:]}"


def warned(page):
    return re.search(r'name="warned" value="(\w+)"', page.text)[1]


def test_a_ban_that_replaces_another_says_so_and_logs_both(ana, moderator, monkeypatch):
    monkeypatch.setattr(times, "now", lambda: datetime(2030, 1, 31, 12, tzinfo=UTC))
    assert "Already banned" not in moderator.ask(PLAYERS, "ban", ana.id).text
    moderator.act(PLAYERS, "ban", ana.id, explanation="Threats", reason="Ask Bia")
    assert "since 2030-01-31 12:00 UTC, with no end, for “Threats”" in moderator.ask(PLAYERS, "ban", ana.id).text
    moderator.act(PLAYERS, "ban", ana.id, explanation="Rude", days=1)
    assert "until 2030-02-01 12:00 UTC, for “Rude”" in moderator.ask(PLAYERS, "ban", ana.id).text
    moderator.act(PLAYERS, "unban", ana.id)
    assert log_lines() == [
        "Ban | banned until: — → no end | told to the player: — → “Threats” | Ask Bia",
        "Ban | banned until: no end → 2030-02-01 12:00 UTC | told to the player: “Threats” → “Rude” | Because",
        "Unban | banned until: 2030-02-01 12:00 UTC → — | told to the player: “Rude” → — | Because",
    ]


def test_a_ban_made_while_the_confirmation_was_open_is_asked_about(ana, moderator, root):
    asked = moderator.ask(PLAYERS, "ban", ana.id)
    root.act(PLAYERS, "ban", ana.id)
    again = moderator.ask(PLAYERS, "ban", ana.id, confirmed="1", reason="Rude", days=1, warned=warned(asked))
    assert "Something has changed" in again.text and Player.objects.get(id=ana.id).banned_until is None
    assert "done for 1 row" in moderator.act(PLAYERS, "ban", ana.id, days=1, warned=warned(again))


def test_a_moderator_neither_sees_nor_closes_a_report_about_herself(ana, moderator, herself):
    about_her = report(ana, herself, "She cheats")
    for query in ({}, {"state": "all"}, {"q": about_her}, {"q": "mod"}):
        assert moderator.found(REPORTS, **query) == set()
    assert moderator.get(f"/admin/{REPORTS}/{about_her}/change/").status_code == 302
    pages = moderator.page("") + moderator.page(f"{PLAYERS}/{herself.id}/change/")
    assert "<b>0</b>open reports" in pages and "She cheats" not in pages
    assert "is about you" in moderator.act(REPORTS, "close", about_her)
    moderator.act(REPORTS, "close", about_her, select_across="1")
    assert "You made this report" in moderator.act(REPORTS, "close", report(herself, ana))
    assert Report.objects.filter(closed_at=None).count() == 2


def test_a_moderator_does_not_decide_her_own_matches(ana, bia, moderator, herself):
    lost, live, others = herself.do(herself.against(ana), "resign"), ana.against(herself), ana.against(bia)
    before = dump("games_event")
    assert "a match of your own. Leave this to another" in moderator.act(MATCHES, "void", lost["id"])
    assert "against them" in moderator.act(PLAYERS, "ban", ana.id)
    screen = moderator.page(f"{MATCHES}/{lost['id']}/change/")
    assert 'value="void"' not in screen and "a match of your own" in screen and dump("games_event") == before
    assert moderator.ask(MATCHES, "cancel", live["id"], others["id"]).text.count("Left out.") == 1
    assert "done for 1 row" in moderator.act(MATCHES, "cancel", live["id"], others["id"])
    assert (ana.fetch(live)["status"], ana.fetch(others)["status"]) == ("playing", "cancelled")


def test_a_moderator_does_not_decide_a_contest_of_hers_or_a_rivals_board(ana, moderator, herself):
    hosted, entered = host(herself), host(ana)
    begin(herself, entered)
    assert "You host" in moderator.act(CONTESTS, "cancel", hosted["id"])
    assert "You play in" in moderator.act(CONTESTS, "cancel", entered["id"])
    assert "You play in" in moderator.act(MATCHES, "cancel", begin(ana, entered)["id"])
    assert {read(ana, one)["status"] for one in (hosted, entered)} == {"open"} and log_lines() == []


def test_a_superuser_is_warned_of_a_conflict_and_the_log_marks_it(ana, root):
    about_him = report(ana, root.player)
    assert "This report is about you. A superuser may go on" in root.ask(REPORTS, "close", about_him).text
    root.act(REPORTS, "close", about_him)
    assert log_lines() == ["Close the report | state: Open → Closed | conflict of interest: yes | Because"]


def test_rows_are_named_so_that_they_can_be_told_apart(api, ana, root):
    twin = api.guest("Ana")
    match, both = twin.do(ana.against(twin), "resign"), [f"Ana ({code(ana)})", f"Ana ({code(twin)})"]
    day = f"{models.Match.objects.get().created_at:%Y-%m-%d}"
    pages = [root.ask(MATCHES, action, match["id"]).text for action in ("void", "export")]
    pages += [root.ask(PLAYERS, action, ana.id, twin.id).text for action in ("ban", "erase")]
    pages += [root.act(MATCHES, "cancel", match["id"]), root.ask(REPORTS, "close", report(ana, twin)).text]
    root.act(MATCHES, "void", match["id"])
    for page in (*pages, root.page("admin/logentry/"), root.page("")):
        assert all(name in page for name in both) and re.search(r"(·|joined) \d{4}-\d\d-\d\d", page)
    assert day in pages[0] and both[0] in root.ask(CONTESTS, "cancel", host(ana)["id"]).text


def test_only_someone_who_can_sign_in_is_appointed(api, ana, root):
    banned, keyless, nameless = api.register(), api.register(), api.register()
    root.act(PLAYERS, "ban", banned.id)
    Player.objects.filter(id=keyless.id).update(password="!")
    Player.objects.filter(id=nameless.id).update(username=None)
    for player, why in ((ana, "A guest"), (banned, "A banned"), (keyless, "no password"), (nameless, "no username")):
        assert why in root.act(PLAYERS, "appoint", player.id)
        assert why in root.page(f"{PLAYERS}/{player.id}/change/")
    assert Player.objects.filter(is_staff=True).count() == 1


def test_a_row_that_has_gone_gets_a_message(ana, bia, root):
    about_her = report(bia, ana)
    ok(ana.post("/me/delete"), 204)
    asked = root.post(f"/admin/{PLAYERS}/", {"action": "ban", "_selected_action": ana.id, "from_row": 1}, follow=True)
    assert "has been deleted since" in asked.text and "Confirm" not in asked.text
    told = root.act(PLAYERS, "ban", ana.id, bia.id)
    assert "1 row that you chose has been deleted" in told and "done for 1 row" in told
    assert "went with its player" in root.act(REPORTS, "close", about_her)
    assert "no such row" in root.act(MATCHES, "export", about_her)


def test_a_report_that_another_has_closed_says_so(ana, bia, moderator):
    closed = report(ana, bia)
    moderator.act(REPORTS, "close", closed)
    assert "does not apply" in moderator.act(REPORTS, "close", closed)


def test_show_all_leads_to_every_report(ana, bia, moderator):
    moderator.act(REPORTS, "close", closed := report(ana, bia))
    query = html.unescape(re.search(r'href="([^"]*)">Show all', moderator.page(f"{REPORTS}/"))[1])
    everything = moderator.get(f"/admin/{REPORTS}/{query}").text
    assert closed in everything and "Show all" not in everything + moderator.page(f"{PLAYERS}/")
    assert 'href="?">Show all' in moderator.page(f"{PLAYERS}/", q="Ana")


@pytest.mark.parametrize(
    ("name", "why"), [("Mr Toad", "not allowed"), ("\u200b", "visible characters"), ("Suporte Oficial", "mistaken for")]
)
def test_a_refused_name_brings_the_form_back_with_its_reason(ana, moderator, name, why):
    RefusedWord.objects.create(word="toad")
    again = moderator.send(moderator.ask(PLAYERS, "rename", ana.id), name=name, reason="Typed with care")
    assert why in again.context["form"].errors["name"][0] and 'value="Typed with care"' in again.text
    assert ok(ana.get("/me"))["name"] == "Ana" and log_lines() == []
    assert "done for 1 row" in said(moderator.send(again, name="Polite"))


def test_a_rename_made_while_the_confirmation_was_open_is_asked_about(ana, moderator, root):
    asked = moderator.ask(PLAYERS, "rename", ana.id)
    root.act(PLAYERS, "rename", ana.id, name="First")
    assert "Something has changed" in moderator.send(asked, name="Second").text
    assert ok(ana.get("/me"))["name"] == "First"


def test_a_message_reaches_one_players_inbox_and_the_log(ana, bia, moderator):
    assert "at most 1" in moderator.act(PLAYERS, "message", ana.id, bia.id, text="Hello")
    for wrong in ("", "x" * 501, "\u200b", "a\u202eb"):
        page = moderator.ask(PLAYERS, "message", ana.id, confirmed="1", reason="x", text=wrong)
        assert [*page.context["form"].errors] == ["text"]
    moderator.act(PLAYERS, "message", ana.id, text="<b>Be</b>\r\nkind: 100%")
    (notice,) = ok(ana.get("/me/inbox"))["results"]
    assert (notice["type"], notice["text"], notice["player"]) == ("staff_message", "<b>Be</b> kind: 100%", None)
    assert log_lines() == ["Send a message | message: “<b>Be</b> kind: 100%” | Because"]


def test_nothing_is_done_that_cannot_be_logged(api, ana, bia, root, monkeypatch):
    def fail(*entry):
        raise RuntimeError

    over, live = bia.do(ana.against(bia), "resign"), ana.against(bia)
    actions = [(PLAYERS, name, ana.id) for name in ("message", "ban", "rename", "sign_out")]
    actions += [(PLAYERS, name, api.register().id) for name in ("erase", "appoint")]
    actions += [(MATCHES, "void", over["id"]), (MATCHES, "cancel", live["id"])]
    actions += [(REPORTS, "close", report(ana, bia)), (CONTESTS, "cancel", host(ana)["id"])]
    monkeypatch.setattr(staff_log, "write", fail)
    before = dump()
    for action in actions:
        with pytest.raises(RuntimeError):
            root.act(*action, text="Hello")
    assert dump() == before and bia.do(live, "resign")["status"] == "finished"


def test_a_staff_member_can_be_given_a_name_like_the_staffs(moderator, root):
    assert "done for 1 row" in root.act(PLAYERS, "rename", moderator.player.id, name="Suporte Oficial")


def test_erasing_an_opponent_resigns_their_match_and_is_marked(api, ana, root):
    match = ana.against(himself := api.log_in("root"))
    root.act(PLAYERS, "erase", ana.id)
    assert himself.fetch(match)["result"]["winners"] == [1] and "conflict of interest: yes" in log_lines()[0]


def test_a_player_who_goes_while_the_action_runs_is_named(ana, root, monkeypatch):
    def erase_first(action, screen, request, key, fields):
        erasure.erase(str(key))
        return do(action, screen, request, key, fields)

    do = actions.staff_action._do
    monkeypatch.setattr(actions.staff_action, "_do", erase_first)
    assert f"Ana ({code(ana)})" in (told := root.act(PLAYERS, "erase", ana.id))
    assert "no such row any more" in told and log_lines() == []


def test_whoever_made_a_report_is_told_once_that_it_is_closed_and_not_why(ana, bia, moderator):
    made = report(ana, bia)
    moderator.act(REPORTS, "close", made), moderator.act(REPORTS, "close", made)
    [told] = ok(ana.get("/me/inbox"))["results"]
    assert (told["type"], told["text"]) == ("report_closed", "The staff have looked into it, and closed it.")
    assert ok(bia.get("/me/inbox"))["results"] == []
