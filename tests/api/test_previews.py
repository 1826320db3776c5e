"""What a chat shows for a link to one of our pages."""

import html
import re

from accounts.models import Player
from accounts.services.social import sanctions
from common import limits
from tests.support.client import ME, OPEN, ok
from tests.support.contests import host, play_board


def preview(api, path, **headers):
    page = api.http.get(path, headers=headers, follow_redirects=True)
    assert page.status_code == 200 and "client/main.js" in page.text and "<b>" not in page.text
    return {name: html.unescape(text) for name, text in re.findall(r'property="og:(\w+)" content="([^"]*)"', page.text)}


def test_each_page_says_what_it_is_and_a_name_stays_text(api, bia):
    ana = api.guest('"><b>Ana')
    match, waiting, contest = ana.against(bia), ana.create(ME, OPEN), host(ana, name="<b>Friday")
    for path, title, text in (
        (f"/matches/{match['id'].upper()}", '"><b>Ana · Bia', "Watch it live"),
        (f"/invites/{ana.code(waiting).lower()}", "You are invited to Shut the Box", 'with "><b>Ana.'),
        (f"/players/{bia.id.upper()}", "Bia", "0 matches"),
        (f"/friends/{ok(bia.get('/me'))['code']}", "Add Bia as a friend", "Challenge"),
        (f"/contests/{contest['id'].upper()}/", "<b>Friday", "5 boards"),
        ("/daily", "The daily box", "same dice"),
    ):
        shown = preview(api, path)
        assert (
            shown["title"] == title
            and text in shown["description"]
            and shown["url"].lower() == f"http://localhost:8000{path}".lower()
        )
    assert preview(api, "/daily", **{"Accept-Language": "pt-BR"})["title"] == "A caixa do dia"


def test_what_is_private_or_gone_shows_nothing(api, ana, bia, clock):
    private, board = ana.create(ME, OPEN, visibility="private"), play_board(ana, host(ana))
    assert "Ana" not in str(preview(api, f"/invites/{ana.code(private)}"))
    code = ok(bia.get("/me"))["code"]
    sanctions.ban(Player.objects.get(id=bia.id), "Spam", None), clock.run(7 * 24 * 3600)
    usual = preview(api, "/")
    paths = [f"/matches/{private['id']}", f"/matches/{board['id']}", f"/friends/{code}", "/friends/%00", "/invites/%00"]
    for path in (*paths, *(f"/{kind}/{board['id'][:-12]}{'0' * 12}" for kind in ("matches", "players", "contests"))):
        assert preview(api, path) | {"url": ""} == usual | {"url": ""}


def test_codes_cannot_be_guessed_through_the_pages(api, bia, settings, monkeypatch):
    settings.RATE_LIMITS = True
    monkeypatch.setattr(limits, "WRONG_INVITES", limits.Limit("wrong_codes_on_pages", 2, 60))
    path = f"/friends/{ok(bia.get('/me'))['code']}"
    assert ["Bia" in preview(api, one)["title"] for one in (path, path, "/friends/2", "/friends/3", path)] == [
        True,
        True,
        False,
        False,
        False,
    ]
