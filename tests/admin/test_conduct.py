"""A moderator reads a player's conduct in one place."""

import html
import re

from django.contrib.admin.models import CHANGE, LogEntry
from django.db import connection
from django.test.utils import CaptureQueriesContext

from accounts.admin import conduct
from accounts.models import Player
from tests.support.client import ok
from tests.support.database import dump

PLAYERS, REPORTS = "accounts/player", "accounts/report"


def report(reporter, player, text="Look"):
    return ok(reporter.post("/reports", {"player": str(player.id), "reason": "name", "text": text}), 201)["id"]


def page(staff, player):
    return staff.page(f"{PLAYERS}/{player.id}/conduct/")


def test_it_has_reports_with_their_closing_and_bans_renames_and_messages(api, bia, moderator, root):
    rude = api.register("toad99", name="<i>Toad")
    closed = report(bia, rude, "<b>His name")
    report(rude, bia, "She told on me")
    root.act(PLAYERS, "rename", rude.id, name="Polite", reason="A slur")
    root.act(REPORTS, "close", closed, reason="Renamed him")
    root.act(PLAYERS, "message", rude.id, text="Last warning")
    root.act(PLAYERS, "ban", rude.id, explanation="You were warned")
    root.ask(PLAYERS, "export", rude.id, confirmed="1", reason="A court order")
    LogEntry.objects.log_actions(root.player.id, Player.objects.filter(id=rude.id), CHANGE, "Banir: Grosso")
    assert f"/{rude.id}/conduct/" in moderator.page(f"{PLAYERS}/{rude.id}/change/")
    shown = moderator.get(f"/admin/{PLAYERS}/{rude.id}/history/", follow=True).text
    for text in ("A slur", "Last warning", "You were warned", "Grosso", "&lt;b&gt;His name", "She told on me"):
        assert text in shown
    for screen in (shown, moderator.page(f"{REPORTS}/{closed}/change/")):
        assert "&lt;i&gt;Toad (@toad99)" in screen and re.search(r"root \(\S+\)[^<]*: Renamed him", screen)
    assert "A court order" not in shown and "<i>Toad" not in shown


def test_a_reports_name_outlives_a_change_but_not_an_erasure(api, bia, moderator):
    report(bia, rude := api.guest("Toad"))
    ok(rude.patch("/me", {"name": "Innocent"}))
    assert all("Toad" in moderator.page(path) for path in ("", f"{REPORTS}/", f"{PLAYERS}/{rude.id}/conduct/"))
    ok(rude.post("/me/delete"), 204)
    assert "Toad" not in str(dump())
    assert "data is erased" in moderator.get(f"/admin/{PLAYERS}/{rude.id}/conduct/", follow=True).text


def test_older_rows_are_a_page_away_at_a_fixed_cost(api, ana, moderator, monkeypatch):
    monkeypatch.setattr(conduct, "PAGE", 2)
    counts = []
    for number in range(3):
        moderator.act(REPORTS, "close", report(api.guest(), ana, f"Report {number}"))
        moderator.act(PLAYERS, "message", ana.id, text=f"Message {number}")
        with CaptureQueriesContext(connection) as queries:
            first = page(moderator, ana)
        counts.append(len(queries))
    assert counts[0] >= counts[1] == counts[2] and "Report 0" not in first and "Message 0" not in first
    older = re.findall(r'href="([^"#]*)#\w+">Older', first)
    actions, reports = (moderator.get(f"/admin/{PLAYERS}/{ana.id}/conduct/{html.unescape(one)}").text for one in older)
    assert "Message 0" in actions and "Report 0" in reports


def test_a_moderator_reads_nothing_about_the_staff(api, ana, moderator, root):
    report(ana, moderator.player, "She cheats")
    for member in (moderator, root):
        assert moderator.get(f"/admin/{PLAYERS}/{member.player.id}/conduct/").status_code == 403
        assert "/conduct/" not in moderator.page(f"{PLAYERS}/{member.player.id}/change/")
    assert "She cheats" not in page(moderator, ana) and "She cheats" in page(root, ana)
